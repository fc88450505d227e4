import { subjectOf } from '../../../core/git/auto-commit.ts';
import { Outdated, refusal } from '../../../core/git/obstacle.ts';
import { commitTree, diffTrees, setEntries, type Entry } from '../../../core/git/trees.ts';
import { messageOf } from '../../../core/system/errors.ts';
import { withIndexLock } from '../locks/own-lock.ts';
import type { Capture } from '../worktree/capture.ts';
import { holdByContent } from '../worktree/hold-secrets.ts';
import { takeSnapshot } from '../worktree/snapshots.ts';
import type { Worktree } from '../worktree/worktree.ts';
import type { CommitPolicy } from './commit-policy.ts';
import { commitThroughHooks } from './hooked-commit.ts';
import { moveBranch } from './move-branch.ts';
import type { Planned } from './plan.ts';

/** Puts the commits on the branch and brings the index up to date, or throws Obstructed and leaves both as they were. */
export async function commitToBranch(worktree: Worktree, captured: Capture, plan: Planned[], policy: CommitPolicy) {
  const stillStaged = await keepStagedVersions(worktree, captured);
  const finish = async (index: string) => {
    await setEntries(worktree, index, stillStaged);
    worktree.adoptIndex(index);
  };
  // commit-tree is faster, but runs no hook and does not sign.
  if (policy.hooks || policy.signs) {
    return withIndexLock(worktree, captured, async () => {
      const { commit, index } = await commitThroughHooks(worktree, captured, plan, policy);
      await finish(index);
      return commit;
    });
  }

  let tip = captured.head;
  let reason = '';
  for (const planned of plan) {
    const message = planned.message(planned.changes);
    tip = await commitTree(worktree, planned.tree, tip, message).catch((error) =>
      Promise.reject(refusal(messageOf(error))),
    );
    reason = subjectOf(message);
  }
  const commit = tip ?? captured.base;
  return withIndexLock(worktree, captured, async () => {
    if (!(await moveBranch(worktree, captured.branch, captured.head, commit, reason))) throw new Outdated();
    await finish(captured.index);
    return commit;
  });
}

/**
 * The commit replaces what is staged. A staged version that differs from the file goes to a snapshot first, and one
 * that may not enter git stays staged: those are returned.
 */
async function keepStagedVersions(worktree: Worktree, { paths, held, base, head }: Capture): Promise<Entry[]> {
  const staged = paths.flatMap((status) => status.staged ?? []);
  const partly = paths.flatMap((status) => (status.unstaged && !held.has(status.path) && status.staged) || []);
  const stillStaged = staged.filter(({ path }) => held.has(path));
  if (partly.length === 0) return stillStaged;

  const tree = await worktree.treeWith(
    base,
    staged.filter(({ path }) => !held.has(path)),
  );
  const changes = await diffTrees(worktree, base, tree);
  const secret = await holdByContent(worktree, changes);
  const safeTree = await worktree.treeWith(
    tree,
    changes.filter(({ path }) => secret.has(path)).map(({ before }) => before),
  );
  await takeSnapshot(worktree, { tree: safeTree, parent: head, label: 'what was staged before an auto-commit' });
  return [...stillStaged, ...partly.filter(({ path }) => secret.has(path))];
}
