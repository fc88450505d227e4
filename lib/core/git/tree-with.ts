import { createHash } from 'node:crypto';
import { basename, dirname } from 'node:path';
import { upwards } from '../system/paths.ts';
import { Git } from './git.ts';
import { joinRecords, readable, splitRecords, type RawPath } from './raw-path.ts';
import { ABSENT, GITLINK, type Entry, type TreeChange } from './trees.ts';

interface Child {
  mode: string;
  id: string;
}

type Folder = Map<string, Child>;

const TREE = '040000';
/** Past this many, listing the whole tree is cheaper than naming them. */
const MOST_NAMED = 200;

/** `tree` with these entries in it. Only the folders that lead to them are read and written, so size does not matter. */
export async function treeWith(git: Git, tree: string, entries: Entry[]): Promise<string> {
  if (entries.length === 0) return tree;
  const paths = new Set(entries.flatMap(({ path }) => [...upwards(dirname(path), '.')]));
  const folders = await readFolders(git, tree, [...paths]);
  for (const { path, mode, id } of entries) {
    const folder = folders.get(dirname(path));
    if (mode !== ABSENT) folder?.set(basename(path), { mode, id });
    else if (folder?.get(basename(path))?.mode !== TREE) folder?.delete(basename(path));
  }

  const algorithm = entries[0]?.id.length === 64 ? 'sha256' : 'sha1';
  const written: string[] = [];
  const depthOf = (path: string) => (path === '.' ? 0 : path.length);
  for (const [path, folder] of [...folders].sort(([a], [b]) => depthOf(b) - depthOf(a))) {
    const parent = path === '.' ? undefined : folders.get(dirname(path));
    if (folder.size > 0) parent?.set(basename(path), { mode: TREE, id: idOf(folder, algorithm) });
    else if (parent?.get(basename(path))?.mode === TREE) parent.delete(basename(path));
    if (folder.size > 0 || !parent) written.push(...[...folder].map(([name, child]) => recordFor(name, child)), '');
  }
  const ids = await git.text(['mktree', '-z', '--missing', '--batch'], { input: joinRecords(written) });
  return ids.slice(ids.lastIndexOf('\n') + 1);
}

async function readFolders(git: Git, tree: string, paths: RawPath[]): Promise<Map<RawPath, Folder>> {
  const folders = new Map(paths.map((path) => [path, new Map<string, Child>()]));
  // An argument cannot carry a name that is not UTF-8.
  const canName = paths.length <= MOST_NAMED && paths.every((path) => readable(path) === path);
  const selection = canName ? [tree, '--', ...paths.map((path) => `${path}/`)] : ['-r', tree];
  for (const record of splitRecords(await git.bytes(['--literal-pathspecs', 'ls-tree', '-z', '-t', ...selection]))) {
    const tab = record.indexOf('\t');
    const [[mode = '', , id = ''], path] = [record.slice(0, tab).split(' '), record.slice(tab + 1)];
    folders.get(dirname(path))?.set(basename(path), { mode, id });
  }
  return folders;
}

function recordFor(name: string, { mode, id }: Child): string {
  return `${mode} ${mode === TREE ? 'tree' : mode === GITLINK ? 'commit' : 'blob'} ${id}\t${name}`;
}

/** The id that git will give the folder. Knowing it lets one run of git write all of them. */
function idOf(folder: Folder, algorithm: string): string {
  const sortKey = ([name, { mode }]: [string, Child]) => (mode === TREE ? `${name}/` : name);
  const body = Buffer.concat(
    [...folder]
      .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
      .flatMap(([name, { mode, id }]) => [
        Buffer.from(`${mode.replace(/^0/, '')} ${name}\0`, 'latin1'),
        Buffer.from(id, 'hex'),
      ]),
  );
  return createHash(algorithm).update(`tree ${body.length}\0`).update(body).digest('hex');
}

/** `tree` as it is before the changes, and after them. */
export async function treesOf(git: Git, tree: string, changes: TreeChange[]): Promise<{ from: string; to: string }> {
  const sideOf = (side: 'before' | 'after') =>
    treeWith(
      git,
      tree,
      changes.map((change) => change[side]),
    );
  const [from, to] = await Promise.all([sideOf('before'), sideOf('after')]);
  return { from, to };
}
