const [mode, ...rest] = process.argv.slice(2);

if (mode === '--hook') void import('./app/worker/one-shot.ts').then(({ runOnce }) => runOnce(rest[0] ?? '', rest[1]));
else if (mode === '--worker') void import('./app/worker/serve.ts').then(({ serve }) => serve());
else void import('./app/cli/program.ts').then(({ runCommandLine }) => runCommandLine(process.argv.slice(2)));
