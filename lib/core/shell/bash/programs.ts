import { readInline } from '../inline/inline.ts';
import { Options } from '../options.ts';
import { absolute } from '../paths.ts';
import { effectsOf } from '../programs/file-programs.ts';
import { sourceOf, type Source } from '../programs/interpreters.ts';
import { launcherNamed } from '../programs/launchers.ts';
import { unwrap, type Unwrapped } from '../programs/wrappers.ts';
import { UNKNOWN, type Command } from '../types.ts';
import { outputOf } from './outputs.ts';
import { runScript } from './scripts.ts';
import { assign, exportsOf, newShell } from './state.ts';
import { deeper, type Context } from './trace.ts';

/** Records a program that is run, with what it changes, prints and runs in turn. */
export function runProgram([called = '', ...args]: string[], context: Context): void {
  const { trace, state, stdin, stdinFile, wrappers, elsewhere } = context;
  trace.spend('steps');
  // zsh reads `=rm` as the path of rm, and npx takes `rimraf@5`.
  const program = called.slice(called.lastIndexOf('/') + 1).replace(/^=|(?<=.)@.*/g, '');
  const wrapped = unwrap(program, args);
  if (wrapped) return runWrapped(wrapped, context);

  const command: Command = {
    program,
    called,
    args,
    cwd: state.cwd,
    env: exportsOf(state),
    wrappers,
    elsewhere,
    stdin,
    stdinFile,
  };
  const source = sourceOf(program, called, args) ?? writtenScript(command, context);
  if (source?.file !== undefined)
    command.script = { language: source.language, path: absolute(source.file, state.cwd) };
  if (program === 'psql') command.stdin = sqlFileText(command, context) ?? stdin;
  trace.commands.push(command);
  for (const effect of elsewhere ? [] : effectsOf(command, trace)) trace.record(effect, state.cwd, command);
  for (const launched of launcherNamed(program)?.(command, trace.machine) ?? []) {
    launch(launched, deeper(context, { wrappers: [...wrappers, program], stdin: undefined }));
  }
  if (source) runSource(source, command, context);
  if (source?.language !== 'shell' && program !== 'xargs') context.out.push(outputOf(command, context));
}

function runWrapped({ name, command, env, chdir, elsewhere }: Unwrapped, context: Context): void {
  const start = elsewhere ? assign(context.state, 'HOME', [`/home/${UNKNOWN}`]) : context.state;
  const state = env.reduce((sofar, [variable, value]) => assign(sofar, variable, [value], true), start);
  const cwd = elsewhere ? UNKNOWN : absolute(chdir ?? '.', state.cwd);
  const inner = deeper(context, { state: { ...state, cwd }, wrappers: [...context.wrappers, name] });
  // With no command, ssh and a container start a shell.
  launch(command.length > 0 ? command : ['sh'], elsewhere ? { ...inner, elsewhere, lenient: true } : inner);
}

function launch(command: string[] | string, context: Context, args: string[] = []): void {
  if (typeof command !== 'string') return runProgram(command, context);
  const state = assign(newShell(context.state.cwd, exportsOf(context.state)), '@', args);
  runScript(command, { ...context, state, calls: [], tested: false });
}

/** A file with no telling extension, which this same command line wrote and now runs. */
function writtenScript({ called, args, cwd }: Command, { trace }: Context): Source | undefined {
  const isScript = called.includes('/') && /^#!.*sh\b/.test(trace.textOf(called, cwd) ?? '');
  return isScript ? { language: 'shell', file: called, args } : undefined;
}

/** psql reads the file of `-f` as it would read stdin. */
function sqlFileText({ args, cwd }: Command, { trace }: Context): string | undefined {
  return trace.textOf(new Options(args, { valued: 'f file' }).value('f file') ?? '', cwd);
}

function runSource({ language, code, file, args }: Source, command: Command, context: Context): void {
  const { trace, state } = context;
  const inline = code ?? (file === undefined ? command.stdin : undefined);

  if (inline !== undefined) command.code = { language, text: inline };
  const text = file === undefined ? inline : trace.textOf(file, state.cwd);
  const inner = { ...context, stdin: code === undefined && file === undefined ? undefined : context.stdin };
  if (text === undefined) context.out.push(UNKNOWN);
  else if (language === 'shell')
    launch(text, { ...inner, lenient: context.lenient || /^(z|fi)sh$/.test(command.program) }, args);
  else if (!context.elsewhere) {
    const { effects, commands } = readInline(text, language, args);
    for (const effect of effects) trace.record(effect, state.cwd, command);
    for (const launched of commands) {
      launch(launched, deeper(inner, { lenient: true, out: [], wrappers: [...context.wrappers, language] }));
    }
  }
}
