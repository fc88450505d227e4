// What programs print, as far as that can be known. It feeds substitutions, pipes and redirects.
import { basename, dirname } from 'node:path';
import { byName, Options } from '../options.ts';
import { absolute, isPattern, physical } from '../paths.ts';
import { fdPaths, findActions } from '../programs/find.ts';
import { gitCallOf } from '../programs/git.ts';
import { isKnown, UNKNOWN, type Command } from '../types.ts';
import { lookUp, type Context } from './trace.ts';

type Printer = (command: Command, context: Context) => string | undefined;

/** Unknown, except that it is a path and not a ref or an option. */
const SOME_FILE = `./${UNKNOWN}`;

const lines = (items: string[]) => items.map((item) => `${item}\n`).join('');
const operandsOf = (args: string[], valued?: string) => new Options(args, { valued }).operands;

/** Prints some of its input's lines. */
const filter =
  (valued: string): Printer =>
  ({ args, stdin }) =>
    operandsOf(args, valued).length === 0 ? stdin : undefined;

const printerNamed = byName<Printer>({
  echo: ({ args }) => {
    const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const text = start < 0 ? '' : args.slice(start).join(' ');
    return `${start > 0 && args[0]?.includes('e') ? unescaped(text) : text}\n`;
  },
  printf,
  cat: ({ args, stdin, cwd }, { trace }) => {
    const files = operandsOf(args);
    if (files.length === 0) return stdin;
    return files.map((file) => (file === '-' ? stdin : trace.textOf(file, cwd)) ?? UNKNOWN).join('');
  },
  tee: ({ stdin }) => stdin,
  'sort uniq tac head tail shuf': filter('n c k t'),
  'grep egrep fgrep rg ag': grep,
  'fd fdfind': ({ args }) => lines(fdPaths(args)),
  pwd: ({ cwd }) => lines([cwd]),
  mktemp,
  dirname: ({ args }) =>
    lines(operandsOf(args).map((path) => (path.endsWith(UNKNOWN) && !path.includes('/') ? UNKNOWN : dirname(path)))),
  basename: ({ args }) => {
    const [path = '', suffix] = operandsOf(args);
    return lines([basename(path, suffix)]);
  },
  'realpath readlink greadlink': ({ args, cwd }, { trace }) =>
    lines(operandsOf(args).map((path) => physical(path, cwd, trace.machine, true))),
  'which command': ({ args }) => lines(operandsOf(args)),
  ls: ({ args }) => {
    const options = new Options(args);
    const paths = options.operands.length > 0 ? options.operands : ['.'];
    return lines(paths.map((path) => (options.has('d') || isPattern(path) ? path : '*')));
  },
  'find gfind': ({ args }) =>
    lines(findActions(args).flatMap(({ action, paths }) => (action === 'print' ? paths : []))),
  // A stamp or a name of some kind, which cannot lead out of the folder that it is put in.
  'date uuidgen seq whoami hostname id nproc': () => `1${UNKNOWN}\n`,
  git,
  'true false : test [ mkdir rm cp mv touch chmod sleep': () => '',
});

export function outputOf(command: Command, context: Context): string {
  return printerNamed(command.program)?.(command, context) ?? UNKNOWN;
}

function git(command: Command, { trace }: Context): string | undefined {
  const { subcommand, args = [], cwd = UNKNOWN } = gitCallOf(command) ?? {};
  const paths = subcommand === 'ls-files' ? operandsOf(args) : [];
  if (paths.length > 0) return lines(paths.map((path) => (isPattern(path) ? `**/${path}` : `${path}/**/*`)));
  if (new Options(args).has(subcommand === 'ls-files' ? 'm modified d deleted' : 'name-only'))
    return lines([SOME_FILE]);
  const asksForRoot = subcommand === 'rev-parse' && args.includes('--show-toplevel') && isKnown(cwd);
  const root = asksForRoot && trace.machine.repoRoot(cwd);
  return root ? lines([root]) : undefined;
}

function grep({ args, stdin, cwd }: Command, { trace }: Context): string | undefined {
  const options = new Options(args, { valued: 'A B C m e f g t regexp glob type include exclude exclude-dir' });
  const files = [...options.operands];
  const pattern = options.value('e f regexp') ?? (options.has('files') ? '' : (files.shift() ?? ''));
  if (files.length > 0 && options.has('l L files files-with-matches files-without-match')) {
    // Which files of a folder it names depends on what they hold.
    return lines(files.map((file) => (trace.isFolder(absolute(file, cwd)) ? `${file}/${UNKNOWN}` : file)));
  }
  if (files.length > 0 || options.has('o c l L q files')) return undefined;
  const extension = options.has('v') ? undefined : /^\\?(\.\w+)\$?$/.exec(pattern)?.[1];
  return extension ? stdin?.replace(/\*$/gm, `*${extension}`) : stdin;
}

function printf({ args }: Command, { trace }: Context): string {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args;
  let [text, used] = ['', 0];
  do {
    trace.spend('text', format.length);
    text += unescaped(format).replace(/%(%|[-\d.]*[a-z])/g, (_, verb) => (verb === '%' ? '%' : (values[used++] ?? '')));
  } while (used > 0 && used < values.length);
  return text;
}

function mktemp({ args, cwd }: Command, context: Context): string {
  const { trace } = context;
  const options = new Options(args, { valued: 'p suffix' });
  const [template] = options.operands;
  const inTemp = template === undefined || options.has('t p tmpdir');
  const folder = inTemp ? options.value('p tmpdir') || lookUp('TMPDIR', context)?.[0] || '/tmp' : '.';
  const name = `${template ?? 'tmp.XXXXXX'}${options.value('suffix') ?? ''}`;
  const path = absolute(name, absolute(folder, cwd));
  trace.temporary.push(physical(path, cwd, trace.machine, false));
  if (options.has('d directory')) trace.madeFolder(path);
  return lines([path]);
}

function unescaped(text: string): string {
  return text.replace(/\\[n0]/g, '\n').replaceAll('\\t', '\t');
}
