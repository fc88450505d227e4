// Finds a project's own formatter commands. They are only read, never run.
import { parse } from 'jsonc-parser';
import { globMatcher } from '../../../core/system/globs.ts';

export const COMMAND_FILES =
  /^(?:package\.json|\.pre-commit-config\.ya?ml|(?:GNU)?makefile|\.?justfile|(?:taskfile|\.?lefthook|\.gitlab-ci)\.ya?ml|(?:pyproject|\.?mise|pixi)\.toml|tox\.ini|\.lintstagedrc.*|\.github\/workflows\/.*\.ya?ml|\.husky\/pre-.*|scripts\/(?:format|fmt|lint)[\w-]*(?:\.sh)?)$/i;

/** Holds a formatter's name. Most lines do not, and need no closer look. */
const WITH_FORMATTER = /^.*(?:fmt|format|prettier|biome|black|yapf|autopep8|pyink|eslint).*$/gm;
const RUNS_NOTHING = /^[\s@-]*(?:#|name:|desc\w*:|echo\b)|\b(?:install|add)\b|:\s*$/;
/** Words of a command that are neither paths nor flags. */
const NOT_A_PATH = /^(?:-.*|\d+|py\d+|args:|format|fmt|check|ci|bash|posix|warn|error|silent)$/;

export function commandsIn(name: string, text: string): string[] {
  const lines = name.startsWith('.pre-commit') ? hooksIn(text) : name === 'package.json' ? scriptsIn(text) : text;
  return (lines.match(WITH_FORMATTER) ?? []).flatMap((line) => line.split(/&&|;|\|\|/)).filter(runsSomething);
}

function runsSomething(line: string): boolean {
  return !RUNS_NOTHING.test(line);
}

function scriptsIn(text: string): string {
  const { scripts, 'lint-staged': staged } = parse(text) ?? {};
  const onStaged = Object.entries(staged ?? {}).flatMap(([glob, run]) =>
    [run].flat().map((one) => `${String(one)} **/${glob}`),
  );
  return [...Object.values(scripts ?? {}), ...onStaged].join('\n');
}

/** Each pre-commit hook as a line. A filter on its files stands in it as a path that matches nothing. */
function hooksIn(text: string): string {
  const [, ...hooks] = text.replace(/(?:^|\s)#.*/g, '').split(/(?:^\s*-\s+|\{\s*)id:/m);
  const valueOf = (hook: string, key: string) => new RegExp(`\\b${key}:([^:]*?)(?=\\s[\\w-]+:|$)`).exec(hook)?.[1];
  const lines = hooks.map((hook) => {
    const id = /[\w-]+/.exec(hook)?.[0].replace(/^(ruff|biome|go|cargo)-|^(black|shfmt)-.*/, '$1$2 ');
    const isFiltered = /^(?:exclude|files):/m.test(text) || /(?:^ +|, *)(?:exclude|files|types)\w*:/m.test(hook);
    return [valueOf(hook, 'entry') ?? id, valueOf(hook, 'args'), isFiltered ? '(some)' : '--']
      .join(' ')
      .replace(/(?:[\s[\]{},"']|(?<=\s)-(?=\s))+/g, ' ');
  });
  return lines.join('\n');
}

/** Whether a command with these arguments plainly takes the file at `path`, which starts at the command's folder. */
export function covers(args: string, path: string): boolean {
  const words = args.split(/\s+/).map((word) => word.replace(/^["']+|["']+,?$/g, ''));
  const paths = words.filter((word) => word && !NOT_A_PATH.test(word)).map((word) => word.replace(/^(!?)\.\//, '$1'));
  if (paths.length === 0) return true;
  const globs = paths.map((word) => (/^(?:\.|\.\.\.)?$/.test(word) ? '/**' : word.replace(/^(!?)(.*?)\/?$/, '$1/$2')));
  return globMatcher(globs)(`/${path}`);
}
