import { isAmong, Options } from '../options.ts';
import { absolute, mayName } from '../paths.ts';
import type { Command } from '../types.ts';

/** One thing that `find` does with the paths that it matches. */
export interface FindAction {
  action: 'print' | 'delete' | 'exec';
  /** Patterns for those paths, in which `**` stands for any folders. */
  paths: string[];
  /** The command of `-exec`, with `{}` still in it. */
  words: string[];
}

const EXEC = '-exec -execdir -ok -okdir';

export function findActions(args: string[]): FindAction[] {
  const afterOptions = args.findIndex((arg) => !/^-([HLPEXdsx]|O\d)$/.test(arg));
  const rest = args.slice(Math.max(0, afterOptions));
  const firstTest = rest.findIndex((arg) => /^(-.|[(!]$)/.test(arg));
  const named = firstTest < 0 ? rest : rest.slice(0, firstTest);
  const expression = rest.slice(named.length);
  const maxDepth = expression[expression.indexOf('-maxdepth') + 1];
  const depth = expression.includes('-maxdepth') ? Number(maxDepth) : Infinity;
  const pathsFor = (tests: string[]) =>
    (named.length > 0 ? named : ['.']).flatMap((start) =>
      depth === 0
        ? [start]
        : namesOf(tests).map((name) => `${start.replace(/\/$/, '')}/${depth === 1 ? '' : '**/'}${name}`),
    );

  const actions: FindAction[] = [];
  let [tests, open]: [string[], number] = [[], 0];
  for (let at = 0; at < expression.length; at++) {
    const word = expression[at] ?? '';
    open += Number(word === '(') - Number(word === ')');
    if (isAmong(word, EXEC)) {
      const words: string[] = [];
      while (++at < expression.length && !isAmong(expression[at] ?? '', '; +')) words.push(expression[at] ?? '');
      actions.push({ action: 'exec', paths: pathsFor(tests), words });
    } else if (word === '-delete') {
      // Nothing is lost with an empty file or folder.
      actions.push({ action: 'delete', paths: tests.includes('-empty') ? [] : pathsFor(tests), words: [] });
    } else if (isAmong(word, '-print -print0')) actions.push({ action: 'print', paths: pathsFor(tests), words: [] });
    else if (isAmong(word, '-o -or') && open === 0) tests = [];
    else tests.push(word);
  }
  return actions.length > 0 ? actions : [{ action: 'print', paths: pathsFor(expression), words: [] }];
}

/** Patterns for the paths that `fd` matches. */
export function fdPaths(args: string[]): string[] {
  const options = new Options(args, { valued: 'e extension t type E exclude d max-depth' });
  const [pattern = '', ...folders] = options.operands;
  const extension = options.value('e extension');
  const name = extension ? `*.${extension}` : (/^\^?(\w[\w-]*)\$?$/.exec(pattern)?.[1] ?? '*');
  return (folders.length > 0 ? folders : ['.']).map((folder) => `${folder}/**/${name}`);
}

/** Whether a `find` is told to leave a path out, by `! -path`, `! -name` or `-prune -o`. */
export function findSpares({ program, args, cwd }: Command, path: string): boolean {
  return args.some((test, at) => {
    if (program !== 'find' || !isAmong(test, '-path -name')) return false;
    const isLeftOut = isAmong(args[at - 1] ?? '', '! -not') || args.slice(at + 2, at + 4).join(' ') === '-prune -o';
    const pattern = args[at + 1] ?? '';
    const anywhere = test === '-name' || pattern.startsWith('*');
    return isLeftOut && mayName(anywhere ? `/**/${pattern.replace(/^\*\//, '')}` : absolute(pattern, cwd), path, true);
  });
}

/** The names that the tests let through. Any name, unless each alternative asks for one. */
function namesOf(tests: string[]): string[] {
  const names: string[] = [];
  let alternatives = 1;
  for (let at = 0; at < tests.length; at++) {
    const [word = '', value = ''] = tests.slice(at, at + 2);
    if (isAmong(word, '! -not')) at = value === '(' ? Math.max(at, tests.indexOf(')', at)) : at + 1;
    else if (isAmong(word, '-o -or')) alternatives++;
    else if (isAmong(word, '-name -iname')) names.push(value);
    else if (isAmong(word, '-path -ipath -wholename') && value.includes('/')) names.push(value.replace(/^[.*]\//, ''));
  }
  return names.length >= alternatives ? (alternatives === 1 ? names.slice(0, 1) : names) : ['*'];
}
