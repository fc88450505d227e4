// A look at a tree that has not changed since the last one need not write its index and its tree again.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { onDisk } from '../../../core/git/raw-path.ts';
import type { TreeChange } from '../../../core/git/trees.ts';
import { FILE_TIME_LAG } from '../../../core/ownership/claims.ts';
import { isFile, lstatOf, versionOf } from '../../../core/system/files.ts';
import { SECOND } from '../../../core/text/units.ts';
import type { HeldPaths } from './hold-back.ts';
import type { Scan } from './scan.ts';
import { Worktree } from './worktree.ts';

export interface Recorded {
  index: string;
  tree: string;
  changes: TreeChange[];
}

/** By git's folder. */
const latest = new Map<string, Recorded & { key: string; version: string }>();

/**
 * Names all that decides what a capture records. Take it before git reads the files. Undefined if one of them could
 * change without its times showing it.
 */
export function keyOf(worktree: Worktree, { indexVersion, head, paths }: Scan, held: HeldPaths): string | undefined {
  const now = worktree.workspace.now();
  const stamps = [];
  for (const { path } of paths.filter((status) => status.unstaged === 'changed' && !held.has(status.path))) {
    const stats = lstatOf(onDisk(worktree.repo, path));
    // Some disks keep times only to a second or two.
    if (!stats?.isFile() || now - stats.ctimeMs <= (stats.ctimeMs % SECOND === 0 ? 2 * SECOND : FILE_TIME_LAG))
      return undefined;
    stamps.push([stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs]);
  }
  const settings = ['config', 'info/attributes'].map((name) => versionOf(join(worktree.repo.commonDir, name)));
  return JSON.stringify([indexVersion, head, paths, [...held.keys()], stamps, settings]);
}

export function rememberRecorded(worktree: Worktree, key: string | undefined, recorded: Recorded): void {
  if (!key) return;
  const index = join(worktree.folder, 'recorded');
  renameSync(worktree.copyOfIndex(recorded.index), index);
  latest.set(worktree.repo.gitDir, { ...recorded, index, key, version: versionOf(index) });
}

/** With an index of the caller's own. */
export function recallRecorded(worktree: Worktree, key: string | undefined): Recorded | undefined {
  const known = latest.get(worktree.repo.gitDir);
  if (!known || known.key !== key) return undefined;
  // No ref holds the tree, so a gc may have taken it.
  if (!isFile(join(worktree.repo.commonDir, 'objects', known.tree.slice(0, 2), known.tree.slice(2)))) return undefined;
  const index = worktree.copyOfIndex(known.index);
  return versionOf(index) === known.version ? { index, tree: known.tree, changes: known.changes } : undefined;
}
