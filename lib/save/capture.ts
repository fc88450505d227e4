import { dirname } from 'node:path';
import { joinRecords, onDisk, readable } from '../git/raw-path.ts';
import type { PathStatus } from '../git/status.ts';
import { ABSENT, diffTrees, emptyTree, setEntries, type Change } from '../git/trees.ts';
import { lstatOf } from '../system/files.ts';
import { globMatcher } from '../system/globs.ts';
import { holdByPath, holdBySize, type Held, type HeldPaths } from './hold-back.ts';
import { holdByContent } from './hold-secrets.ts';
import { scan, type Scan } from './scan.ts';
import type { Worktree } from './worktree.ts';

/** The working tree as `git add -A` would record it, less what is held back. `index` holds just that. */
export interface Capture extends Scan {
  /** HEAD, or the empty tree before the first commit. */
  base: string;
  /** Equal to `base` when nothing differs. */
  tree: string;
  changes: Change[];
  held: HeldPaths;
}

/** Touches no file of the person's. With `asOf`, what changed after that time is left out. */
export async function capture(worktree: Worktree, asOf?: number): Promise<Capture> {
  const scanned = await scan(worktree);
  try {
    return await record(worktree, scanned, asOf);
  } catch {
    // A file that changes shape between the scan and the add fails the add. A lasting fault comes up again.
    return record(worktree, await scan(worktree), asOf);
  }
}

/** One line's worth for each held file or folder that a person should hear of. */
export function heldItems({ held, paths }: Capture): Held[] {
  const submodules = paths
    .filter(({ dirtyInside }) => dirtyInside)
    .map(({ path }): Held => ({
      name: readable(path),
      reason: 'a submodule with uncommitted changes',
      remedy: 'commit inside it',
    }));
  const byName = new Map([...held.values(), ...submodules].map((item) => [item.name, item]));
  return [...byName.values()].filter(({ quiet }) => !quiet);
}

async function record(worktree: Worktree, scanned: Scan, asOf?: number): Promise<Capture> {
  const { index, paths } = scanned;
  const base = scanned.head ?? (await emptyTree(worktree));
  const held = await holdByPath(worktree, paths);
  const unchanged = { ...scanned, base, tree: base, changes: [], held };
  const added = paths.filter((status) => status.unstaged && !held.has(status.path) && !isNewer(worktree, status, asOf));
  if (added.length === 0 && !paths.some(({ staged }) => staged)) return unchanged;

  // Deletions go first and by force: one pass fails where a folder has become a link.
  await setEntries(worktree, index, [
    ...added
      .filter(({ unstaged }) => unstaged === 'deleted')
      .flatMap(({ committed }) => (committed ? { ...committed, mode: ABSENT } : [])),
    ...paths
      .filter(({ path, staged, unmerged }) => held.has(path) && (staged || unmerged))
      .flatMap(({ committed }) => committed ?? []),
  ]);
  const present = added.filter(({ unstaged }) => unstaged === 'changed').map(({ path }) => path);
  if (present.length > 0) {
    await worktree.bytes(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      index,
      input: joinRecords(present),
    });
  }
  let tree = await worktree.text(['write-tree'], { index });
  let changes = await diffTrees(worktree, base, tree);

  // Size is checked again because a file may have grown since the scan.
  const isAllowed = globMatcher(worktree.workspace.config.commit.allow);
  const grown = await holdBySize(
    worktree,
    present.filter((path) => !isAllowed(readable(path))),
  );
  const late = new Map([
    ...grown,
    ...(await holdByContent(
      worktree,
      changes.filter(({ path }) => !grown.has(path)),
    )),
  ]);
  if (late.size > 0) {
    await setEntries(
      worktree,
      index,
      changes.filter(({ path }) => late.has(path)).map(({ before }) => before),
    );
    tree = await worktree.text(['write-tree'], { index });
    changes = await diffTrees(worktree, base, tree);
  }
  return { ...unchanged, tree: changes.length > 0 ? tree : base, changes, held: new Map([...held, ...late]) };
}

/** A deletion is dated by its folder. */
function isNewer({ repo, system }: Worktree, { path, unmerged }: PathStatus, time?: number): boolean {
  if (time === undefined || unmerged) return false;
  const stats = lstatOf(onDisk(repo, path)) ?? lstatOf(onDisk(repo, dirname(path)));
  // A file server's clock may be ahead: a time that has not come yet proves nothing.
  return stats !== undefined && stats.ctimeMs > time && stats.ctimeMs <= system.now() + 1;
}
