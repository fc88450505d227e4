import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { onDisk, readable, type RawPath } from '../../../core/git/raw-path.ts';
import { ABSENT, diffTrees, type TreeChange } from '../../../core/git/trees.ts';
import { Problem } from '../../../core/system/errors.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { upwards } from '../../../core/system/paths.ts';
import { listSome } from '../../../core/text/shape.ts';
import type { Capture } from './capture.ts';
import { takeSnapshot } from './snapshots.ts';
import type { Worktree } from './worktree.ts';

/**
 * Makes the working tree hold `target`, after a snapshot of how it was. It refuses to touch a file that the snapshot
 * lacks, and leaves the index and the branch alone.
 */
export async function checkOut(worktree: Worktree, captured: Capture, target: string, occasion: string) {
  const changes = await diffTrees(worktree, captured.tree, target);
  if (changes.length === 0) return undefined;
  const removed = new Set(changes.filter(({ after }) => after.mode === ABSENT).map(({ path }) => path));
  const blocked = changes.filter((change) => captured.held.has(change.path) || isInTheWay(worktree, change, removed));
  if (blocked.length > 0) {
    const names = listSome(blocked.map(({ path }) => readable(path)));
    throw new Problem(
      `That would overwrite ${names}, which no snapshot can hold (ignored or held back). Nothing was changed. Move it away, then try again.`,
    );
  }
  const snapshot = await takeSnapshot(worktree, { ...captured, parent: captured.head, label: `before ${occasion}` });
  const { index } = captured;
  await worktree.attempt(['update-index', '-q', '--refresh'], { index });
  await worktree.bytes(['read-tree', '-m', '-u', '--no-recurse-submodules', captured.tree, target], { index });
  return { snapshot, changes };
}

// git overwrites an ignored file without a word.
function isInTheWay(worktree: Worktree, { path, before }: TreeChange, removed: Set<RawPath>): boolean {
  if (before.mode !== ABSENT) return false;
  const isFileAbove = (folder: string) => lstatOf(onDisk(worktree.repo, folder))?.isDirectory() === false;
  const above = [...upwards(dirname(path), '.')].findLast(isFileAbove);
  return above ? !removed.has(above) : filesAt(worktree, path).some((file) => !removed.has(file));
}

function filesAt(worktree: Worktree, path: RawPath): RawPath[] {
  const stats = lstatOf(onDisk(worktree.repo, path));
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(onDisk(worktree.repo, path), 'latin1').flatMap((name) => filesAt(worktree, `${path}/${name}`));
}
