import { Problem } from '../system/errors.ts';
import { despiteFilters } from './broken-filters.ts';
import { gitFailure, type Git, type GitOptions } from './git.ts';
import { joinRecords, splitRecords, type RawPath } from './raw-path.ts';

export const ABSENT = '000000';
export const GITLINK = '160000';

/** What a tree or an index holds at a path. With the mode ABSENT, nothing. */
export interface Entry {
  path: RawPath;
  mode: string;
  id: string;
}

export interface TreeChange {
  path: RawPath;
  before: Entry;
  after: Entry;
}

/** For commits that never reach a branch, and must work where no identity is set. */
const BELAY_IDENTITY = {
  GIT_AUTHOR_NAME: 'belay',
  GIT_AUTHOR_EMAIL: 'belay@localhost',
  GIT_COMMITTER_NAME: 'belay',
  GIT_COMMITTER_EMAIL: 'belay@localhost',
};

/** Stops a command from loading an index that it does not need, which is slow in a large repository. */
const NO_INDEX = { index: '/nonexistent/index' };

const RAW_DIFF = ['-r', '-z', '--no-renames', '--ignore-submodules=none'];

export function isRegularFile({ mode }: Entry): boolean {
  return mode.startsWith('100');
}

export function emptyTree(git: Git): Promise<string> {
  return git.text(['hash-object', '-w', '-t', 'tree', '--stdin']);
}

export function treeOf(git: Git, treeish: string): Promise<string> {
  return git.text(['rev-parse', `${treeish}^{tree}`]);
}

export async function diffTrees(git: Git, from: string, to: string, paths: string[] = []): Promise<TreeChange[]> {
  if (from === to) return [];
  return parseDiff(
    await git.bytes(['--literal-pathspecs', 'diff-tree', ...RAW_DIFF, from, to, '--', ...paths], NO_INDEX),
  );
}

/** What a tree written from `index` would change. */
export async function diffIndex(git: Git, from: string, index: string): Promise<TreeChange[]> {
  return parseDiff(
    await git.bytes(['diff-index', '--cached', '--ita-invisible-in-index', ...RAW_DIFF, from, '--'], { index }),
  );
}

function parseDiff(output: Buffer): TreeChange[] {
  const records = splitRecords(output);
  return Array.from({ length: records.length / 2 }, (_, index) => {
    const [oldMode = '', newMode = '', oldId = '', newId = ''] = (records[index * 2] ?? '').slice(1).split(' ');
    const path = records[index * 2 + 1] ?? '';
    return { path, before: { path, mode: oldMode, id: oldId }, after: { path, mode: newMode, id: newId } };
  });
}

export async function setEntries(git: Git, index: string, entries: Entry[]): Promise<void> {
  if (entries.length === 0) return;
  // Removals first, so that a file can take the place of a folder.
  const ordered = entries.toSorted((a, b) => Number(b.mode === ABSENT) - Number(a.mode === ABSENT));
  const input = joinRecords(ordered.map(({ mode, id, path }) => `${mode} ${id}\t${path}`));
  await despiteFilters(git, ['update-index', '-z', '--index-info'], { index, input });
}

export function commitTree(git: Git, tree: string, parent: string | undefined, message: string, options?: GitOptions) {
  return git.text(['commit-tree', `${tree}^{tree}`, ...(parent ? ['-p', parent] : [])], { ...options, input: message });
}

export function commitPrivately(git: Git, tree: string, parent: string | undefined, message: string) {
  return commitTree(git, tree, parent, message, { env: BELAY_IDENTITY });
}

/** Applies to `onto` what changed between `from` and `to`, as a three-way merge that touches no file. */
export async function mergeTrees(git: Git, from: string, to: string, onto: string) {
  if (from === to || from === onto) return { tree: from === to ? onto : to, conflicts: [] };
  // Before git 2.40, merge-tree takes its base only from history.
  const base = await commitPrivately(git, from, undefined, 'base');
  const sides = await Promise.all([onto, to].map((tree) => commitPrivately(git, tree, base, 'side')));
  const args = [
    '-c',
    'merge.directoryRenames=false',
    'merge-tree',
    '--write-tree',
    '--name-only',
    '--no-messages',
    '-z',
    ...sides,
  ];
  const result = await git.attempt(args);
  const [tree, ...conflicts] = splitRecords(result.stdout);
  if (!tree) throw gitFailure(args, result);
  return { tree, conflicts: conflicts.filter(Boolean) };
}

/** The blobs' contents, in order. */
export async function readBlobs(git: Git, ids: string[]): Promise<Buffer[]> {
  if (ids.length === 0) return [];
  const output = await git.bytes(['cat-file', '--batch'], { ...NO_INDEX, input: `${ids.join('\n')}\n` });
  let offset = 0;
  return ids.map((id) => {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new Problem(`git no longer has the object ${id}.`);
    offset = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** Those that git no longer has, as after `git gc --prune=now`. */
export async function missingObjects(git: Git, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const answers = await git.text(['cat-file', '--batch-check'], { ...NO_INDEX, input: `${ids.join('\n')}\n` });
  return [...answers.matchAll(/^(\w+) missing$/gm)].map(([, id = '']) => id);
}

export async function isAncestor(git: Git, commit: string, of: string): Promise<boolean> {
  return (await git.maybe(['merge-base', '--is-ancestor', commit, of])) !== undefined;
}

/** The name of the filter that git applies to each of the paths that has one. */
export async function filtersOf(git: Git, paths: RawPath[]): Promise<Map<RawPath, string>> {
  if (paths.length === 0) return new Map();
  const answers = splitRecords(
    await git.bytes(['check-attr', '-z', '--stdin', 'filter'], { input: joinRecords(paths) }),
  );
  const named = paths.map((path, index) => [path, answers[index * 3 + 2] ?? 'unset'] as const);
  return new Map(named.filter(([, filter]) => filter !== 'unspecified' && filter !== 'unset'));
}
