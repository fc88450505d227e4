import { subjectOf } from '../../../core/git/auto-commit.ts';
import { Outdated, refusal } from '../../../core/git/obstacle.ts';
import type { RawPath } from '../../../core/git/raw-path.ts';
import { treeWith } from '../../../core/git/tree-with.ts';
import { commitTree, setEntries, type Entry, type TreeChange } from '../../../core/git/trees.ts';
import { messageOf } from '../../../core/system/errors.ts';
import { upwards } from '../../../core/system/paths.ts';
import { withIndexLock } from '../locks/own-lock.ts';
import type { Capture } from '../worktree/capture.ts';
import { inspectContent } from '../worktree/inspect-content.ts';
import { takeSnapshot } from '../worktree/snapshots.ts';
import { Worktree } from '../worktree/worktree.ts';
import type { CommitPolicy } from './commit-policy.ts';
import { commitThroughHooks } from './hooked-commit.ts';
import { moveBranch } from './move-branch.ts';
import { messageOfPlanned, type Plan } from './plan.ts';

/** Puts the commits on the branch and brings the index up to date, or throws Obstructed and leaves both as they were. */
export async function commitToBranch(
  worktree: Worktree,
  captured: Capture,
  plan: Plan,
  policy: CommitPolicy,
): Promise<string> {
  const stillStaged = await keepStagedVersions(worktree, captured, plan.changes);
  const updateIndex = async (changes: TreeChange[]) => {
    const index = worktree.copyOfIndex();
    await setEntries(
      worktree,
      index,
      changes.map(({ after }) => after),
    );
    await setEntries(worktree, index, stillStaged);
    worktree.adoptIndex(index);
  };

  // commit-tree is faster, but runs no hook and does not sign.
  if (policy.hooks || policy.signs) {
    return withIndexLock(worktree, captured, async () => {
      const { commit, changes } = await commitThroughHooks(worktree, captured, plan, policy);
      await updateIndex(changes);
      return commit;
    });
  }

  let tip = captured.head;
  let reason = '';
  const made: string[] = [];
  for (const planned of plan.commits) {
    const message = messageOfPlanned(planned, planned.changes);
    const next: string = await commitTree(worktree, planned.tree, tip, message).catch((error) =>
      Promise.reject(refusal(messageOf(error))),
    );
    reason = subjectOf(message);
    made.push(next);
    tip = next;
  }
  const commit = tip ?? captured.base;
  return withIndexLock(worktree, captured, async () => {
    if (!(await moveBranch(worktree, captured.branch, captured.head, commit, reason, made))) throw new Outdated();
    // Usually the capture's index is just what is wanted, which spares writing another.
    if (plan.isPartial || captured.paths.some(({ staged }) => staged)) await updateIndex(plan.changes);
    else worktree.adoptIndex(captured.index);
    return commit;
  });
}

/**
 * The commit replaces what is staged at its paths. A staged version that differs from the file goes to a snapshot first,
 * and one that may not enter git stays staged: those are returned.
 */
async function keepStagedVersions(
  worktree: Worktree,
  { paths, held, base, head }: Capture,
  committing: TreeChange[],
): Promise<Entry[]> {
  const replaced = new Set(committing.flatMap(({ path }) => [...upwards(path, '.')]));
  const files = new Set(committing.map(({ path }) => path));
  const isReplaced = (path: RawPath) => replaced.has(path) || [...upwards(path, '.')].some((each) => files.has(each));
  const partly = paths.flatMap(({ path, unstaged, staged, committed }) =>
    unstaged && staged && committed && isReplaced(path) ? { path, before: committed, after: staged } : [],
  );
  const { secrets } = await inspectContent(worktree, partly);
  const kept = partly.filter(({ path }) => !secrets.has(path) && !held.has(path)).map(({ after }) => after);
  if (kept.length > 0)
    await takeSnapshot(worktree, {
      tree: await treeWith(worktree, base, kept),
      parent: head,
      label: 'what was staged before an auto-commit',
    });
  return partly.filter(({ path }) => secrets.has(path) || held.has(path)).map(({ after }) => after);
}
