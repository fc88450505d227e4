import { readable } from '../../../core/git/raw-path.ts';
import { diffTrees } from '../../../core/git/trees.ts';
import { Problem } from '../../../core/system/errors.ts';
import { capture } from '../worktree/capture.ts';
import { checkOut } from '../worktree/check-out.ts';
import { listSnapshots, shortCommit, type Snapshot } from '../worktree/snapshots.ts';
import type { Worktree } from '../worktree/worktree.ts';

/** By the start of its id, or by its ref. */
export async function findSnapshot(worktree: Worktree, name: string): Promise<Snapshot> {
  const matches = (await listSnapshots(worktree)).filter(({ commit, ref }) => commit.startsWith(name) || ref === name);
  const [snapshot] = matches;
  if (!snapshot || !name) throw new Problem(`There is no snapshot ${name}. See: belay snapshots`);
  if (matches.some(({ commit }) => commit !== snapshot.commit))
    throw new Problem(`${name} names several snapshots. Give more of the id.`);
  return snapshot;
}

/** Makes the working tree, or just `paths` in it, as the snapshot has them. */
export async function restore(worktree: Worktree, { tree, commit }: Snapshot, paths: string[]) {
  for (const path of paths) {
    const isThere = await worktree.maybe(['rev-parse', '-q', '--verify', `${tree}:${path === '.' ? '' : path}`]);
    if (!isThere) throw new Problem(`Snapshot ${shortCommit(commit)} has no ${path}. Nothing was changed.`);
  }
  const captured = await capture(worktree);
  const wanted = (await diffTrees(worktree, captured.tree, tree, paths)).map(({ after }) => after);
  const done = await checkOut(
    worktree,
    captured,
    await worktree.treeWith(captured.tree, wanted),
    `restoring ${shortCommit(commit)}`,
  );
  return done && { snapshot: done.snapshot, files: done.changes.map(({ path }) => readable(path)) };
}
