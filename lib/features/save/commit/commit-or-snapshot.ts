import { chosenObstacle, Obstructed, Outdated, stateObstacle, type Obstacle } from '../../../core/git/obstacle.ts';
import { makeWay } from '../locks/foreign-locks.ts';
import { othersAtWork } from '../turn/turns.ts';
import type { Capture } from '../worktree/capture.ts';
import { takeSnapshot } from '../worktree/snapshots.ts';
import type { Worktree } from '../worktree/worktree.ts';
import { commitPolicy } from './commit-policy.ts';
import { commitToBranch } from './commit.ts';
import { planCommits, type Authorship } from './plan.ts';

export interface Occasion extends Authorship {
  /** Why the work is half done, and so gets only a snapshot. */
  unfinished?: string;
  /** The agent goes on after this save. */
  continues?: boolean;
  /** All that is uncommitted goes into one commit, whoever changed it and when. */
  whole?: boolean;
  /** Tries again what the last Stop could not commit, so a failure is not one more. */
  retry?: boolean;
}

export interface Stored {
  kind: 'committed' | 'snapshot';
  commit: string;
  files: number;
  branch?: string;
  obstacle?: Obstacle;
  /** The repository's hooks may have rewritten files. */
  hooksRan?: boolean;
}

/** Puts what differs from `earlier` on the branch, or else in a snapshot. Stale locks are added to `cleared`. */
export async function store(
  worktree: Worktree,
  occasion: Occasion,
  captured: Capture,
  earlier: string,
  cleared: string[],
  mayRetry: boolean,
): Promise<Stored | 'outdated' | undefined> {
  if (earlier === captured.tree || worktree.workspace.config.commit.mode === 'off') return undefined;
  const plan = await planCommits(worktree, captured, earlier, occasion);
  const files = plan.at(-1)?.changes.length ?? 0;
  if (files === 0) return undefined;

  const { branch } = captured;
  let obstacle = findObstacle(worktree, occasion, captured);
  let hooksRan = false;
  try {
    if (!obstacle) {
      const [policy, moved] = await Promise.all([commitPolicy(worktree), makeWay(worktree, branch)]);
      cleared.push(...moved);
      hooksRan = policy.hooks;
      // A hook can hang, or stash files and die.
      if (policy.hooks || policy.signs) await snapshotOf(worktree, captured, occasion);
      return {
        kind: 'committed',
        commit: await commitToBranch(worktree, captured, plan, policy),
        files,
        branch,
        hooksRan,
      };
    }
  } catch (error) {
    if (error instanceof Outdated && mayRetry) return 'outdated';
    if (!(error instanceof Obstructed)) throw error;
    obstacle = error.obstacle;
  }
  return {
    kind: 'snapshot',
    commit: await snapshotOf(worktree, captured, occasion),
    files,
    branch,
    obstacle,
    hooksRan,
  };
}

export function snapshotOf(
  worktree: Worktree,
  { tree, head, branch, changes }: Capture,
  by: Partial<Authorship>,
): Promise<string> {
  const label = by.label?.replace(/: $/, '') ?? `on ${branch ?? 'a detached HEAD'}`;
  return takeSnapshot(worktree, { tree, parent: head, changes, label, session: by.session, verified: by.verified });
}

function findObstacle(worktree: Worktree, { unfinished, session }: Occasion, captured: Capture): Obstacle | undefined {
  const { workspace } = worktree;
  const obstacle =
    chosenObstacle(workspace.config.commit, captured.branch) ??
    (unfinished ? { kind: 'expected', cause: unfinished } : stateObstacle(worktree.repo, captured));
  if (obstacle || othersAtWork(workspace, session).length === 0) return obstacle;
  return { kind: 'passing', cause: 'another session is mid-turn in this worktree' };
}
