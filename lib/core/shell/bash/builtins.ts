// The commands that change the shell itself.
import { dirname } from 'node:path';
import { byName, Options } from '../options.ts';
import { absolute, physical } from '../paths.ts';
import { UNKNOWN } from '../types.ts';
import { runText } from './scripts.ts';
import { assign, either, type End, type State } from './state.ts';
import { lookUp, type Context } from './trace.ts';

type Builtin = (args: string[], context: Context, name: string) => End[];

const leave =
  (status: End['status']): Builtin =>
  (_, { state }) => [{ state, status }];

export const builtinNamed = byName<Builtin>({
  'cd chdir pushd': changeFolder,
  popd: (_, { state }) => either({ ...state, cwd: state.pushed[0] ?? state.cwd, pushed: state.pushed.slice(1) }),
  'export declare typeset local readonly': (args, context, name) => either(assignAll([name, ...args], context)),
  unset: (args, { state }) => either(setAll(state, new Options(args).operands, undefined)),
  set: setOptions,
  shift: ([count = '1'], context) => either(assign(context.state, '@', lookUp('@', context)?.slice(Number(count)))),
  read: readLine,
  'mapfile readarray': (args, { state, stdin = UNKNOWN }) => {
    const [name = 'MAPFILE'] = new Options(args, { valued: 'd n O s u C c' }).operands;
    return either(assign(state, name, stdin.split('\n').filter(Boolean)));
  },
  getopts: (args, { state }) => either(setAll(state, ['OPTARG', ...args.slice(1, 2)], [UNKNOWN])),
  eval: (args, context) => runText(args.join(' '), context),
  'source .': source,
  deactivate: (_, { state }) => either(assign(state, 'VIRTUAL_ENV', undefined, true)),
  trap: (args, { state }) => {
    const [action = '-', signal] = new Options(args).operands;
    return either(signal && action !== '-' ? { ...state, traps: [...state.traps, action] } : state);
  },
  exit: leave('exit'),
  return: leave('return'),
  'break continue': leave('break'),
});

/** `export`, `local` and their kin. The first word is the builtin's name. */
export function assignAll([builtin, ...args]: string[], context: Context): State {
  const options = new Options(args);
  const exported = builtin === 'export' ? !options.has('n') : options.has('x');
  const isLocal = builtin !== 'export' && builtin !== 'readonly' && !options.has('g');
  return options.operands.reduce((state, operand) => {
    const [name = '', ...value] = operand.split('=');
    if (isLocal) context.calls.at(-1)?.locals.add(name);
    return assign(state, name, value.length > 0 ? [value.join('=')] : lookUp(name, { ...context, state }), exported);
  }, context.state);
}

function setAll(state: State, names: string[], values: string[] | undefined): State {
  return names.reduce((sofar, name) => assign(sofar, name, values), state);
}

/** A `cd` into a folder that may not exist can fail. What follows a `;` then runs in the old folder. */
function changeFolder(args: string[], context: Context, name: string): End[] {
  const { state, trace } = context;
  const options = new Options(args);
  const [given] = options.operands;
  const target =
    given === undefined || given === '-' ? (lookUp(given ? 'OLDPWD' : 'HOME', context)?.[0] ?? UNKNOWN) : given;
  const cwd = options.has('P') ? physical(target, state.cwd, trace.machine, true) : absolute(target, state.cwd);
  const pushed = name === 'pushd' ? [state.cwd, ...state.pushed] : state.pushed;
  const moved: End = { state: { ...assign(state, 'OLDPWD', [state.cwd]), cwd, pushed }, status: 'ok' };
  if (context.elsewhere || !trace.isFolder(cwd)) return [moved, { state, status: 'failed' }];
  return [{ ...moved, status: 'either' }];
}

function setOptions(args: string[], { state }: Context): End[] {
  const { operands, beforeDashes } = new Options(args, { valued: 'o', inOrder: true });
  const setsArguments = beforeDashes !== undefined || /^[^+]/.test(operands[0] ?? '');
  const sign = /(?:^| )([-+])(?:[a-zA-Z]*e|[a-z]*o errexit)/.exec(args.join(' '))?.[1];
  const strict = sign ? sign === '-' : state.strict;
  return either({ ...(setsArguments ? assign(state, '@', operands) : state), strict });
}

function readLine(args: string[], { state, stdin = UNKNOWN }: Context): End[] {
  const options = new Options(args, { valued: 'a d i n N p t u' });
  const names = options.operands.length > 0 ? options.operands : [options.value('a') ?? 'REPLY'];
  const line = names.length === 1 && !options.has('a u') ? stdin.split('\n', 1) : [UNKNOWN];
  return either(setAll(state, names, line));
}

function source([file = '']: string[], context: Context): End[] {
  const { state, trace } = context;
  if (/(^|\/)activate(\.\w+)?$/.test(file)) {
    return either(assign(state, 'VIRTUAL_ENV', [dirname(dirname(absolute(file, state.cwd)))], true));
  }
  const text = file === '/dev/stdin' ? context.stdin : trace.textOf(file, state.cwd);
  trace.sourcesUnread ||= text === undefined;
  if (text === undefined) return either(state);
  return runText(text, context).map((end) => (end.status === 'return' ? { ...end, status: 'either' } : end));
}
