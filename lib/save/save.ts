import { hasObjects } from '../git/trees.ts';
import type { Verification } from '../journal/entry.ts';
import { messageOf } from '../system/errors.ts';
import { chosenObstacle } from './branch-state.ts';
import { capture, heldItems, type Capture } from './capture.ts';
import { oneMoreFailure, updateHealth } from './health.ts';
import type { Held } from './hold-back.ts';
import { withMutex } from './mutex.ts';
import { hasDeadLock } from './own-lock.ts';
import { earlierTree } from './plan.ts';
import { recordSteps, stepsTaken } from './steps.ts';
import { store, type Occasion, type Stored } from './store.ts';
import { readTurn, writeTurn, type Turn } from './turns.ts';
import type { Worktree } from './worktree.ts';

const MOST_TRIES = 4;

export interface Saved {
  /** Absent when there was nothing to save. */
  stored?: Stored;
  verified?: Verification;
  held: Held[];
  /** The held files that gained a secret in this turn. */
  newSecrets: Held[];
  /** Stale locks that were moved aside. */
  cleared: string[];
}

/** Commits the turn's work, or snapshots it where the branch cannot take it. `first` is a capture that is still fresh. */
export async function save(worktree: Worktree, occasion: Occasion, first?: Capture): Promise<Saved> {
  const { workspace } = worktree;
  try {
    const captured = first ?? (await capture(worktree));
    const turn = readTurn(workspace, occasion.session);
    const isIdle =
      isUntouched(captured, turn) && captured.tree === (occasion.whole || !turn ? captured.base : turn.earlier);
    if (isIdle && !hasDeadLock(worktree))
      return conclude(
        worktree,
        occasion,
        captured,
        turn,
        { cleared: [], verified: verifiedOf(occasion, captured) },
        captured.tree,
      );
    return await withMutex(worktree, () => saveChanges(worktree, occasion, captured));
  } catch (error) {
    if (!workspace.signal.aborted) updateHealth(workspace, (health) => oneMoreFailure(health, messageOf(error)));
    throw error;
  }
}

export function isUntouched({ base, tree }: Capture, turn: Turn | undefined): boolean {
  return turn ? turn.base === base && turn.start === tree : tree === base;
}

function verifiedOf({ verified }: Occasion, captured: Capture): Verification | undefined {
  return verified === 'passed' && heldItems(captured).length > 0 ? 'partial' : verified;
}

async function saveChanges(worktree: Worktree, occasion: Occasion, first: Capture): Promise<Saved> {
  const cleared: string[] = [];
  for (let tries = 1; ; tries++) {
    const isFresh = tries === 1 && first.indexVersion === worktree.indexVersion();
    const captured = isFresh ? first : await capture(worktree);
    const turn = await usableTurn(worktree, occasion.session, captured);
    const earlier = occasion.whole ? captured.base : await earlierTree(worktree, captured, turn);
    const steps = occasion.whole && !turn ? [] : await stepsTaken(worktree, captured, turn);
    const verified = verifiedOf(occasion, captured);

    const stored = await store(worktree, { ...occasion, verified }, captured, earlier, cleared, tries < MOST_TRIES);
    if (stored === 'outdated') continue;

    const isCommitted = stored?.kind === 'committed';
    let after = isCommitted ? { ...captured, base: stored.commit, tree: stored.commit } : captured;
    // What hooks rewrote is part of this work, and no reason for the next Stop to commit again.
    if (stored?.hooksRan) after = await capture(worktree);
    const kept = [captured.base, turn?.base, after.base, stored && captured.tree, isCommitted ? earlier : undefined];
    const ended = steps.map((step) => (step.to === captured.tree ? { ...step, to: after.tree } : step));
    await recordSteps(worktree, occasion.session, ended, kept);

    const isOwed = stored?.kind === 'snapshot' && !chosenObstacle(worktree.workspace, captured);
    return conclude(worktree, occasion, after, turn, { stored, cleared, verified }, isOwed ? earlier : after.tree);
  }
}

/** A `git gc --prune=now` during the turn takes the recorded tree with it. */
export async function usableTurn(
  worktree: Worktree,
  session: string,
  { base, tree }: Capture,
): Promise<Turn | undefined> {
  const turn = readTurn(worktree.workspace, session);
  const recorded = turn ? [turn.start, turn.earlier, turn.base] : [];
  return (await hasObjects(
    worktree,
    recorded.filter((id) => id !== base && id !== tree),
  ))
    ? turn
    : undefined;
}

function conclude(
  { workspace }: Worktree,
  { session, continues = false }: Occasion,
  captured: Capture,
  turn: Turn | undefined,
  result: Pick<Saved, 'stored' | 'cleared' | 'verified'>,
  earlier: string,
): Saved {
  const { stored } = result;
  const held = heldItems(captured);
  writeTurn(workspace, session, captured, { open: continues, earlier, started: workspace.now() });
  if (stored) {
    const { kind, commit, obstacle } = stored;
    updateHealth(workspace, (health) => ({
      lastSave: { at: workspace.now(), kind, commit, session, cause: obstacle?.cause },
      ...(obstacle?.kind === 'lasting' && oneMoreFailure(health, obstacle.cause)),
      ...((!obstacle || chosenObstacle(workspace, captured)) && { failures: undefined }),
    }));
  }
  return {
    ...result,
    held,
    newSecrets: held.filter(({ name, hasSecret }) => hasSecret && !turn?.secrets.includes(name)),
  };
}
