const [mode, ...rest] = process.argv.slice(2);

if (mode === '--hook') void import('./worker/one-shot.ts').then(({ runOnce }) => runOnce(rest[0] ?? '', rest[1]));
else if (mode === '--worker') void import('./worker/serve.ts').then(({ serve }) => serve());
else void import('./cli/program.ts').then(({ runCommandLine }) => runCommandLine(process.argv.slice(2)));
