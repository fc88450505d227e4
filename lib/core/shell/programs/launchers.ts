// Programs that run commands besides doing work of their own, often one for each of many items.
import { byName, isAmong, Options } from '../options.ts';
import { UNKNOWN, type Command, type Machine } from '../types.ts';
import { fdPaths, findActions } from './find.ts';
import { behindAlias, gitCallOf } from './git.ts';

/** The commands that are run, each as its words or as a line for a shell. */
type Launcher = (command: Command, machine: Machine) => (string[] | string)[];

export const launcherNamed = byName<Launcher>({
  'find gfind': ({ args }) =>
    findActions(args).flatMap(({ action, paths, words }) => (action === 'exec' ? fill(words, '{}', paths) : [])),
  'xargs gxargs': xargs,
  parallel,
  'fd fdfind': fd,
  hyperfine,
  tmux,
  git: (command, machine) => {
    const meant = behindAlias(command, machine);
    if (meant) return [meant];
    const { subcommand, args = [] } = gitCallOf(command) ?? {};
    if (subcommand === 'rebase') return new Options(args, { valued: 'x exec' }).values('x exec');
    if (subcommand === 'bisect' && args[0] === 'run') return [args.slice(1)];
    if (subcommand !== 'submodule' || !args.includes('foreach')) return [];
    return [new Options(args.slice(args.indexOf('foreach') + 1), { inOrder: true }).operands.join(' ')];
  },
});

function xargs({ args, stdin = UNKNOWN }: Command): string[][] {
  const valued = 'a arg-file d delimiter E I J L n max-args P max-procs s max-chars R S';
  const options = new Options(args, { valued, attached: 'i e l', inOrder: true });
  const words = options.operands.length > 0 ? options.operands : ['echo'];
  const placeholder = options.value('I J i replace');
  const byLine = placeholder !== undefined || options.has('0 null d delimiter');
  const items = (options.has('a arg-file') ? UNKNOWN : stdin).split(byLine ? /[\n\0]/ : /\s+/).filter(Boolean);
  if (placeholder !== undefined) return fill(words, placeholder || '{}', items);
  return options.value('n max-args') === '1' ? items.map((item) => [...words, item]) : [[...words, ...items]];
}

function parallel({ args, stdin = UNKNOWN }: Command): (string[] | string)[] {
  const options = new Options(args, { valued: 'j jobs P n N a S joblog colsep timeout halt delay', inOrder: true });
  const { operands } = options;
  const divider = operands.indexOf(':::');
  const words = divider < 0 ? operands : operands.slice(0, divider);
  const items = divider < 0 ? stdin.split('\n').filter(Boolean) : operands.slice(divider + 1);
  if (words.length === 0) return items;
  // Its words are joined for a shell, unless -q keeps them apart. A script after -c is meant to stay whole either way.
  const staysApart =
    options.has('q quote') || words.some((word, at) => /^-\w*c$/.test(word) && words[at - 1]?.endsWith('sh'));
  return fill(withPlaceholder(words), '{}', items).map((line) => (staysApart ? line : line.join(' ')));
}

function fd({ args }: Command): string[][] {
  const at = args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  if (at < 0) return [];
  return fill(withPlaceholder(args.slice(at + 1)), '{}', fdPaths(args.slice(0, at)));
}

function hyperfine({ args }: Command): string[] {
  const hooks = 'p prepare s setup c cleanup';
  const options = new Options(args, { valued: `${hooks} w warmup r runs m M n command-name S shell u style` });
  // The lists of -L and -P are operands too, and read as commands that do nothing.
  return [...options.values(hooks), ...options.operands];
}

function tmux({ args }: Command): (string[] | string)[] {
  const [verb = '', ...rest] = new Options(args, { valued: 'L S f', inOrder: true }).operands;
  if (!isAmong(verb, 'new new-session neww new-window splitw split-window')) return [];
  const { operands } = new Options(rest, { valued: 's n t c e x y l F', inOrder: true });
  return operands.length > 1 ? [operands] : operands;
}

function withPlaceholder(words: string[]): string[] {
  return words.some((word) => word.includes('{}')) ? words : [...words, '{}'];
}

function fill(words: string[], placeholder: string, items: string[]): string[][] {
  return [...new Set(items)].map((item) => words.map((word) => word.replaceAll(placeholder, () => item)));
}
