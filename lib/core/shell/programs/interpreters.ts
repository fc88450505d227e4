import { extname } from 'node:path';
import { byName, Options, type Syntax } from '../options.ts';
import type { Language } from '../types.ts';

interface Interpreter extends Syntax {
  language: Language;
  /** Options whose value is code. */
  code?: string;
  /** Options whose value is the script file. */
  file?: string;
  /** Options with which it runs neither code nor a file of the user's. */
  idle?: string;
  /** Subcommands that may come before the script. */
  verbs?: string[];
}

/** What an interpreter is asked to run. With neither `code` nor `file`, it reads stdin. */
export interface Source {
  language: Language;
  code?: string;
  file?: string;
  args: string[];
}

const interpreterNamed = byName<Interpreter>({
  'python pypy ipython': { language: 'python', code: 'c', valued: 'c m W X', idle: 'm V version' },
  Rscript: { language: 'r', code: 'e', valued: 'e' },
  R: { language: 'r', code: 'e', file: 'f file', valued: 'e f file', verbs: ['CMD', 'BATCH'] },
  'node nodejs tsx ts-node bun deno': {
    language: 'node',
    code: 'e eval p print',
    valued: 'e eval p print r require import loader input-type env-file',
    idle: 'c check v version',
    verbs: ['run'],
  },
  julia: { language: 'julia', code: 'e E eval print', valued: 'e E eval print t threads p procs L load' },
  'stata stata-mp stata-se xstata StataMP StataSE': { language: 'stata', verbs: ['do', 'run'] },
  ruby: { language: 'ruby', code: 'e', valued: 'e r I C', attached: 'i F' },
  perl: { language: 'perl', code: 'e E', valued: 'e E I', attached: 'i M m F' },
});

const SHELL = /^(ba|z|da|k|mk|a|fi)?sh$/;

const languageOf = byName<Language>({
  '.sh .bash .zsh': 'shell',
  '.py': 'python',
  '.R .r': 'r',
  '.js .mjs .cjs .ts .mts': 'node',
  '.jl': 'julia',
  '.do': 'stata',
  '.rb': 'ruby',
  '.pl': 'perl',
});

export function sourceOf(program: string, called: string, args: string[]): Source | undefined {
  if (SHELL.test(program)) return shellSource(args);
  const interpreter = interpreterNamed(program.replace(/(?<=^i?py[a-z]+)[\d.]+$/, ''));
  if (!interpreter) {
    const language = languageOf(extname(called));
    return language && { language, file: called, args };
  }
  const { language, code = '', file = '', idle = '', verbs = [] } = interpreter;
  const given = args.map((arg, at) =>
    (arg === '-pe' && language === 'node') || (at === 0 && arg === 'eval') ? '-e' : arg,
  );
  const options = new Options(
    given.filter((arg) => !verbs.includes(arg)),
    { ...interpreter, inOrder: true },
  );
  const { operands } = options;
  if (options.has(code)) return { language, code: options.values(code).join('\n'), args: operands };
  return options.has(idle) ? undefined : fromFile(language, [...options.values(file), ...operands]);
}

function shellSource(args: string[]): Source | undefined {
  const dashed = args.map((arg) => arg.replace(/^\+(?=[a-zA-Z]+$)/, '-'));
  const options = new Options(dashed, { valued: 'o O rcfile init-file', inOrder: true });
  const { operands } = options;
  if (options.has('n version')) return undefined;
  const strict = options.has('e') || options.values('o').includes('errexit') ? 'set -e; ' : '';
  if (options.has('c')) return { language: 'shell', code: strict + (operands[0] ?? ''), args: operands.slice(2) };
  return fromFile('shell', options.has('s') ? ['-', ...operands] : operands);
}

function fromFile(language: Language, [file, ...args]: string[]): Source {
  return { language, file: file === '-' || file === '/dev/stdin' ? undefined : file, args };
}
