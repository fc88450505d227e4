// How each formatter that works through a pipe is called.
import { dirname, join, relative } from 'node:path';
import { parse } from 'smol-toml';
import { readStored } from '../../../core/system/files.ts';
import { upwards } from '../../../core/system/paths.ts';
import { runTool } from '../programs.ts';
import type { Job } from '../tool.ts';
import { piped } from './piped.ts';

export const biome = piped({
  name: 'biome',
  args: (path) => ['format', `--stdin-file-path=${path}`],
  syntaxError: /:(?<line>\d+):\d+ parse\b[^]*?[×✖] (?<message>.+)/,
  declines: /formatter is currently disabled|could not determine the language|doesn't support/,
  // Without --write this only checks, and passes for a file that is excluded.
  excludes: async (path, job) =>
    (await runTool(job, ['format', '--no-errors-on-unmatched', path], { cwd: job.folder })).exitCode === 0,
});

export const oxfmt = piped({
  name: 'oxfmt',
  args: (path) => [`--stdin-filepath=${path}`],
  syntaxError: /^\s*[x×] (?<message>.+)(?:\n.*\[.*:(?<line>\d+):\d+\])?/m,
  declines: /Unsupported file type/,
});

export const dprint = piped({
  name: 'dprint',
  args: (path) => ['fmt', '--stdin', path],
  syntaxError:
    /^(?=.*(?:file:.*:|[Ll]ine )(?<line>\d+)(?::\d+$|,? col))(?!Error (?:deser|resolv))(?<message>.+?)(?: at file:.*)?$/m,
});

export const black = piped({
  name: 'black',
  args: (path, job) => [
    ...styleFlags(job, /(?:-l|--line-length|-t|--target-version)[ =]?(?:py)?\d+|-[SC]|--skip-[a-z-]+|--preview/),
    ...blackExclusions(job.folder),
    '--quiet',
    `--stdin-filename=${path}`,
    '-',
  ],
  syntaxError: /(?<message>Cannot parse)[^\n]*?: (?<line>\d+):\d+/,
});

export const gofmt = piped({
  name: 'gofmt',
  args: () => [],
  syntaxError: /^<standard input>:(?<line>\d+):\d+: (?<message>.+)/m,
  excludes: (path, { folder }) => /(?:^|\/)(?:vendor|testdata)\//.test(relative(folder, path)),
});

export const rustfmt = piped({
  name: 'rustfmt',
  args: (path, { hook }) => ['--color=never', ...rustEdition(dirname(path), hook.project.dir)],
  // It looks for its configuration from there upwards.
  cwd: dirname,
  syntaxError: /^error.*?: (?<message>.+)\n\s*--> <stdin>:(?<line>\d+)/m,
  doubts: /^Warning: /m,
});

export const shfmt = piped({
  name: 'shfmt',
  args: (path, job) => [
    ...styleFlags(
      job,
      /(?:-i|--indent)[ =]\d+|(?:-ln|--language-dialect)[ =]\w+|-(?:bn|ci|sr|kp|fn)|--(?:binary-next-line|case-indent|space-redirects|keep-padding|func-next-line)/,
    ),
    '--apply-ignore',
    `--filename=${path}`,
  ],
  syntaxError: /:(?<line>\d+):\d+: (?<message>.+)/,
});

/** The layout options of the project's own command. No other word of it is passed on. */
function styleFlags({ projectArgs }: Job, flag: RegExp): string[] {
  const found = projectArgs.match(new RegExp(`(?<=^|\\s)(?:${flag.source})(?=$|[\\s"'])`, 'g')) ?? [];
  return found.flatMap((one) => one.split(' '));
}

/** black applies only `force-exclude` to a file that it is given, so the other two are added to that. */
function blackExclusions(folder: string): string[] {
  const { tool } = parse(readStored(join(folder, 'pyproject.toml')) ?? '') as { tool?: { black?: object } };
  const patterns = Object.entries(tool?.black ?? {})
    .filter(([key]) => /^(?:(?:extend|force)[-_])?exclude$/.test(key))
    .map(([, pattern]) => String(pattern).replace('(?x)', ''))
    .filter((pattern) => pattern.trim());
  return patterns.length > 0 ? [`--force-exclude=${patterns.map((one) => `(?:${one})`).join('|')}`] : [];
}

/** As cargo passes it: the crate's, or the one that it inherits from its workspace. */
function rustEdition(folder: string, top: string): string[] {
  for (const dir of upwards(folder, top)) {
    const manifest = readStored(join(dir, 'Cargo.toml')) ?? '';
    const edition = /^\s*(?:package\.)?edition\s*=\s*["'](\d+)/m.exec(manifest)?.[1];
    if (edition) return [`--edition=${edition}`];
    if (/^\s*\[package\]/m.test(manifest) && !/^\s*edition\b/m.test(manifest)) break;
  }
  return [];
}
