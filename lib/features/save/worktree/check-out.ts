import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { onDisk, readable, type RawPath } from '../../../core/git/raw-path.ts';
import { ABSENT, commitPrivately, diffTrees, GITLINK, type TreeChange } from '../../../core/git/trees.ts';
import { Problem } from '../../../core/system/errors.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { upwards } from '../../../core/system/paths.ts';
import { listSome } from '../../../core/text/shape.ts';
import type { Capture } from './capture.ts';
import { takeSnapshot } from './snapshots.ts';
import type { Worktree } from './worktree.ts';
import { writeFiles } from './write-files.ts';

/** What making the working tree hold `target` would change. It refuses to touch a file that no snapshot can hold. */
export async function planCheckOut(worktree: Worktree, captured: Capture, target: string): Promise<TreeChange[]> {
  const changes = (await diffTrees(worktree, captured.tree, target)).filter(
    ({ before, after }) => before.mode !== GITLINK && after.mode !== GITLINK,
  );
  const removed = changes.filter(({ after }) => after.mode === ABSENT).map(({ path }) => path);
  const [names, files] = [new Set(removed), new Set(removed.map((path) => identityOf(worktree, path)))];
  // On a disk that ignores case, a file that goes may answer to the new one's name.
  const goes = (path: RawPath) => names.has(path) || files.has(identityOf(worktree, path));
  const blocked = changes.filter((change) => captured.held.has(change.path) || isInTheWay(worktree, change, goes));
  if (blocked.length === 0) return changes;
  throw new Problem(
    `That would overwrite ${listSome(blocked.map(({ path }) => readable(path)))}, which no snapshot can hold (ignored or held back). Nothing was changed. Move it away, then try again.`,
  );
}

/** Makes the working tree hold `target`, after a snapshot of how it was. It leaves the index and the branch alone. */
export async function checkOut(worktree: Worktree, captured: Capture, target: string, occasion: string) {
  const changes = await planCheckOut(worktree, captured, target);
  if (changes.length === 0) return undefined;
  // With the result as its parent, what the snapshot changes is just what reverses this.
  const parent = await commitPrivately(worktree, target, captured.head, `after ${occasion}\n`);
  const snapshot = await takeSnapshot(worktree, {
    tree: captured.tree,
    parent,
    base: captured.head,
    label: `before ${occasion}`,
  });
  return { snapshot, changes, copies: await writeFiles(worktree, changes) };
}

function identityOf({ repo }: Worktree, path: RawPath): string {
  return `${lstatOf(onDisk(repo, path))?.ino} ${readable(path).toLowerCase()}`;
}

/** Whether a file that git does not know, such as an ignored one, stands where a new one is to go. */
function isInTheWay(worktree: Worktree, { path, before }: TreeChange, goes: (path: RawPath) => boolean): boolean {
  if (before.mode !== ABSENT) return false;
  const isFileAbove = (folder: string) => lstatOf(onDisk(worktree.repo, folder))?.isDirectory() === false;
  const above = [...upwards(dirname(path), '.')].findLast(isFileAbove);
  return above ? !goes(above) : filesAt(worktree, path).some((file) => !goes(file));
}

function filesAt(worktree: Worktree, path: RawPath): RawPath[] {
  const stats = lstatOf(onDisk(worktree.repo, path));
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(onDisk(worktree.repo, path), 'latin1').flatMap((name) => filesAt(worktree, `${path}/${name}`));
}
