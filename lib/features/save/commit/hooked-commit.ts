import { isAutoCommit } from '../../../core/git/auto-commit.ts';
import { Obstructed, Outdated } from '../../../core/git/obstacle.ts';
import { readable } from '../../../core/git/raw-path.ts';
import { treeWith } from '../../../core/git/tree-with.ts';
import { diffTrees, setEntries, type TreeChange } from '../../../core/git/trees.ts';
import { SECOND } from '../../../core/text/units.ts';
import { capture, type Capture } from '../worktree/capture.ts';
import { withPutBack } from '../worktree/put-back.ts';
import type { Worktree } from '../worktree/worktree.ts';
import type { CommitPolicy } from './commit-policy.ts';
import { acceptedSubject, whyRefused } from './hook-refusal.ts';
import { asOurs, moveBranch } from './move-branch.ts';
import { messageOfPlanned, type Plan } from './plan.ts';

/**
 * Makes the commits with the real `git commit`, each from a temporary index, so that hooks and signing apply. It is
 * all or nothing. Returns the last commit and all that they changed. The caller holds the lock on the index.
 */
export async function commitThroughHooks(worktree: Worktree, captured: Capture, plan: Plan, policy: CommitPolicy) {
  const headNow = () => worktree.maybe(['rev-parse', '-q', '--verify', 'HEAD']);
  if ((await headNow()) !== captured.head) throw new Outdated();
  const deadline = worktree.system.now() + worktree.workspace.config.commit.timeout_seconds * SECOND;
  const ours = new Set(plan.changes.map(({ path }) => path));
  const fixesBetween = async (from: Capture, to: Capture) =>
    (await diffTrees(worktree, from.tree, to.tree)).filter(({ path }) => ours.has(path));
  let [tip, current, pending] = [captured.head, captured, plan.commits];
  let subject: string | undefined;

  for (let retries = 1; pending[0];) {
    const planned = pending[0];
    // Hooks may have rewritten files, so the last commit takes them as they are now.
    const fixes = pending.length === 1 ? await fixesBetween(captured, current) : [];
    const tree = await treeWith(
      worktree,
      planned.tree,
      fixes.map(({ after }) => after),
    );
    const changes = await diffTrees(worktree, tip ?? captured.base, tree);
    if (changes.length === 0) {
      pending = pending.slice(1);
      continue;
    }
    const index = worktree.copyOfIndex(current.index);
    await setEntries(
      worktree,
      index,
      (await diffTrees(worktree, current.tree, tree)).map(({ after }) => after),
    );

    const message = messageOfPlanned(planned, changes, subject);
    const result = await withPutBack(worktree, { staged: tree, working: current.tree }, () =>
      runCommit(worktree, index, message, policy, deadline),
    );
    const [parent, before, tried] = [tip, current, subject];
    tip = await headNow();
    subject = undefined;
    // A post-commit hook that fails or hangs has not stopped the commit.
    const committed = tip !== parent && isAutoCommit(await worktree.text(['cat-file', 'commit', 'HEAD']));
    if (committed) pending = pending.slice(1);
    if (pending.length > 0) current = await captureLike(worktree, captured);
    if (committed) continue;
    if (tip !== parent) throw new Outdated();

    if (!result.timedOut) {
      if (!tried && (subject = await acceptedSubject(worktree, planned, changes, deadline))) continue;
      // The earlier changes may be broken on their own, and the turn's work be what mends them.
      if (planned.instead) {
        pending = [planned.instead];
        continue;
      }
      // Many hooks fail once, after they have fixed the files.
      if (retries-- > 0 && (await fixesBetween(before, current)).length > 0) continue;
    }
    if (tip !== captured.head) await moveBranch(worktree, captured.branch, tip, captured.head, 'taken back');
    throw whyRefused(worktree, result, policy);
  }
  const commit = tip ?? captured.base;
  const changes = await diffTrees(worktree, captured.base, commit);
  await refuseStowaways(
    worktree,
    captured,
    commit,
    changes.filter(({ path }) => !ours.has(path)),
  );
  return { commit, changes };
}

function captureLike(worktree: Worktree, { held }: Capture): Promise<Capture> {
  return capture(worktree, { holdMore: async () => held });
}

function runCommit(worktree: Worktree, index: string, message: string, policy: CommitPolicy, deadline: number) {
  const { args, env } = policy.unprompted;
  return worktree.attempt(
    [...asOurs(), ...args, '-c', 'maintenance.auto=false', 'commit', '--quiet', '--cleanup=whitespace', '-F', '-'],
    {
      index,
      env,
      input: message,
      hooks: true,
      timeoutMs: Math.max(1, deadline - worktree.system.now()),
    },
  );
}

/** A hook that runs `git add -A` would carry in what is held back, or someone else's. */
async function refuseStowaways(
  worktree: Worktree,
  { paths, held, head, branch }: Capture,
  tip: string,
  added: TreeChange[],
): Promise<void> {
  const uncommitted = new Set(paths.map(({ path }) => path));
  const path = added.find((change) => uncommitted.has(change.path))?.path;
  if (!path) return;
  await moveBranch(worktree, branch, tip, head, 'taken back');
  const why = held.has(path)
    ? 'is held back. Ignore that file'
    : "is not the session's work. Commit or ignore that file";
  throw new Obstructed('lasting', `a commit hook adds ${held.get(path)?.name ?? readable(path)}, which ${why}`);
}
