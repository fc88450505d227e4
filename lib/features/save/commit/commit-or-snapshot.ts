import { Obstructed, Outdated, type Obstacle } from '../../../core/git/obstacle.ts';
import { turnsIn, type Turn } from '../../../core/ownership/turns.ts';
import { changedByOthers } from '../../../core/ownership/uncommitted.ts';
import { describeStranger, strangerIn } from '../../../core/project/strangers.ts';
import { readPause } from '../../../core/saving/pause.ts';
import { standingObstacle } from '../../../core/saving/standing-obstacle.ts';
import { isRunning } from '../../../core/session/life.ts';
import { makeWay } from '../locks/foreign-locks.ts';
import type { Look } from '../turn/look.ts';
import type { Capture } from '../worktree/capture.ts';
import { takeSnapshot } from '../worktree/snapshots.ts';
import type { Worktree } from '../worktree/worktree.ts';
import { commitPolicy } from './commit-policy.ts';
import { commitToBranch } from './commit.ts';
import { planCommits, type Authorship, type Plan, type Versions } from './plan.ts';

/** Stands for the session in a save that the person asked for. */
export const BY_HAND = 'by-hand';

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
}

export interface Attempt {
  stored?: Stored;
  plan?: Plan;
  /** The repository's hooks may have rewritten files. */
  hooksRan?: boolean;
}

/** Why the branch is not even tried. */
export function findObstacle(
  { workspace, repo }: Worktree,
  { unfinished, session, whole }: Occasion,
  captured: Capture,
): Obstacle | undefined {
  const standing = standingObstacle(workspace, repo, captured);
  // `belay save` is the person's order to commit, unless they have paused that themselves.
  const pause = session === BY_HAND ? readPause(workspace) : undefined;
  const isOverruled = pause?.paths && standing?.cause === pause.cause;
  if (standing && !isOverruled && (standing.kind !== 'lasting' || !unfinished)) return standing;
  if (unfinished) return { kind: 'expected', cause: unfinished };
  const takesAll = whole || workspace.config.commit.scope === 'all';
  const isAtWork = (turn: Turn) => turn.session !== session && turn.open && isRunning(turn, workspace.now());
  return takesAll && turnsIn(workspace, repo.root).some(isAtWork)
    ? { kind: 'passing', cause: 'another session is mid-turn in this worktree' }
    : undefined;
}

interface Storing {
  occasion: Occasion;
  files: Versions[];
  /** Why the branch is not to be tried. */
  obstacle?: Obstacle;
  /** When the turn began. */
  since: number;
  /** Stale locks that are moved aside are added to this. */
  cleared: string[];
  mayRetry: boolean;
}

/** Puts the files on the branch, or else the working tree in a snapshot. */
export async function commitOrSnapshot(
  worktree: Worktree,
  seen: Look,
  { occasion, files, obstacle, since, cleared, mayRetry }: Storing,
): Promise<Attempt | 'outdated'> {
  const { captured, ledger } = seen;
  const { branch } = captured;
  let hooksRan = false;
  try {
    if (!obstacle) {
      const [plan, policy, moved] = await Promise.all([
        planCommits(worktree, seen, files, occasion),
        commitPolicy(worktree),
        makeWay(worktree, branch),
      ]);
      cleared.push(...moved);
      if (!plan) return {};
      const stranger = policy.hooks && (await strangerIn(worktree.workspace));
      if (stranger)
        throw new Obstructed(
          'lasting',
          `${describeStranger(stranger)}, whose code a commit hook could run. Once you have read it, run "belay trust"`,
        );
      const leavesUnstaged = plan.isPartial || plan.commits.length > 1;
      if (policy.mayStash && leavesUnstaged && changedByOthers(ledger, occasion.session, since).length > 0)
        throw new Obstructed(
          'passing',
          'someone else is editing here, and a commit hook could take their changes out of the files',
        );
      hooksRan = policy.hooks;
      // A hook can hang, or stash files and die.
      if (policy.hooks || policy.signs) await snapshotOf(worktree, captured, occasion);
      const commit = await commitToBranch(worktree, captured, plan, policy);
      return {
        stored: { kind: 'committed', commit, files: plan.commits.at(-1)?.changes.length ?? 0, branch },
        plan,
        hooksRan,
      };
    }
  } catch (error) {
    if (error instanceof Outdated && mayRetry) return 'outdated';
    if (!(error instanceof Obstructed)) throw error;
    obstacle = error.obstacle;
  }
  const commit = await snapshotOf(worktree, captured, occasion);
  return {
    stored: {
      kind: 'snapshot',
      commit,
      files: files.filter(({ before, after }) => before !== after).length,
      branch,
      obstacle,
    },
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
