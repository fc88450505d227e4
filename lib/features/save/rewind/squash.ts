import { readFileSync, writeFileSync } from 'node:fs';
import { isAutoCommit } from '../../../core/git/auto-commit.ts';
import { readLog } from '../../../core/git/history.ts';
import { describeObstacle, Obstructed, Outdated, stateObstacle } from '../../../core/git/obstacle.ts';
import { Problem } from '../../../core/system/errors.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { commitPolicy } from '../commit/commit-policy.ts';
import { moveBranch } from '../commit/move-branch.ts';
import { makeWay } from '../locks/foreign-locks.ts';
import { withMutex } from '../locks/mutex.ts';
import { scan } from '../worktree/scan.ts';
import { takeSnapshot } from '../worktree/snapshots.ts';
import type { Worktree } from '../worktree/worktree.ts';

/** Folds the unpushed auto-commits at the tip into one commit with the same tree. No file and no index changes. */
export async function squash(worktree: Worktree, message: string) {
  try {
    return await withMutex(worktree, () => fold(worktree, message));
  } catch (error) {
    throw error instanceof Obstructed ? new Problem(`Nothing was squashed, because ${error.message}.`) : error;
  }
}

async function fold(worktree: Worktree, message: string) {
  const status = await scan(worktree);
  const { head, branch } = status;
  const obstacle = stateObstacle(worktree.repo, status);
  if (obstacle) throw new Obstructed(obstacle.kind, describeObstacle(obstacle));
  const folded = head ? await autoCommitsAtTip(worktree, branch) : [];
  if (!head || folded.length === 0)
    throw new Obstructed('expected', `${branch} has no unpushed auto-commit at its tip`);

  await makeWay(worktree, branch);
  const file = worktree.temporary('message');
  writeFileSync(file, `${message.trim()}\n`);
  const checked = await worktree.attempt(['hook', 'run', '--ignore-missing', 'commit-msg', '--', file]);
  if (checked.exitCode !== 0)
    throw new Obstructed('lasting', `the commit-msg hook refused the message: ${oneLine(checked.stderr, 400)}`);

  const { signs } = await commitPolicy(worktree);
  const parent = folded.at(-1)?.parents[0];
  const args = ['commit-tree', `${head}^{tree}`, ...(parent ? ['-p', parent] : []), ...(signs ? ['-S'] : [])];
  const commit = await worktree.text(args, { input: readFileSync(file) });
  const snapshot = await takeSnapshot(worktree, { tree: head, parent: head, label: `${branch} before a squash` });
  if (!(await moveBranch(worktree, branch, head, commit, 'squash'))) throw new Outdated();
  return { commit, branch, folded: folded.length, previous: head, snapshot };
}

async function autoCommitsAtTip({ system, repo }: Worktree, branch = '') {
  // What another branch has too is not this one's to fold.
  const unshared = ['HEAD', '--not', '--remotes', '--tags', `--exclude=${branch}`, '--branches', '--'];
  const log = await readLog(system, repo, { parents: '%P', trailers: '%(trailers:only)' }, [
    '--first-parent',
    ...unshared,
  ]);
  const commits = log.map(({ parents, trailers }) => ({ parents: parents.split(' '), trailers }));
  const end = commits.findIndex(({ parents, trailers }) => parents.length > 1 || !isAutoCommit(trailers));
  return end < 0 ? commits : commits.slice(0, end);
}
