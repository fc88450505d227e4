import { chosenObstacle, describeObstacle } from '../../core/git/obstacle.ts';
import { diffTrees, hasObjects } from '../../core/git/trees.ts';
import type { Verification } from '../../core/journal/entry.ts';
import { messageOf } from '../../core/system/errors.ts';
import { store, type Occasion, type Stored } from './commit/commit-or-snapshot.ts';
import { earlierTree } from './commit/plan.ts';
import { oneMoreFailure, updateHealth } from './health.ts';
import { withMutex } from './locks/mutex.ts';
import { hasDeadLock } from './locks/own-lock.ts';
import { headMoves } from './turn/head-moves.ts';
import { withoutIgnored } from './turn/newly-ignored.ts';
import { writeTurn } from './turn/record-turn.ts';
import { readTurn, type Turn } from './turn/turns.ts';
import { recordWorkSpans, spansWorked } from './turn/work-spans.ts';
import { capture, heldItems, type Capture } from './worktree/capture.ts';
import type { Held } from './worktree/hold-back.ts';
import { holdByContent } from './worktree/hold-secrets.ts';
import type { Worktree } from './worktree/worktree.ts';

const MOST_TRIES = 4;

/** What changed after `diedAt` is saved too, but is not the session's work. */
type Saving = Occasion & { diedAt?: number };

export interface Saved {
  /** Absent when there was nothing to save. */
  stored?: Stored;
  verified?: Verification;
  held: Held[];
  /** The files that gained a secret in this turn: held back, or committed by the agent itself. */
  newSecrets: Held[];
  /** Stale locks that were moved aside. */
  cleared: string[];
}

/** Commits the turn's work, or snapshots it where the branch cannot take it. `first` is a capture that is still fresh. */
export async function save(worktree: Worktree, occasion: Saving, first?: Capture): Promise<Saved> {
  const { workspace } = worktree;
  try {
    const captured = first ?? (await capture(worktree));
    const turn = readTurn(workspace, occasion.session);
    const settled = occasion.whole || !turn ? captured.base : turn.personsTree;
    if (!isUntouched(captured, turn) || captured.tree !== settled || hasDeadLock(worktree)) {
      return await withMutex(worktree, () => saveChanges(worktree, occasion, captured));
    }
    writeTurn(workspace, occasion.session, captured, { open: occasion.continues, heldBefore: turn?.heldBefore });
    return { ...findingsOf(occasion, captured, turn), cleared: [] };
  } catch (error) {
    if (!workspace.signal.aborted) updateHealth(workspace, (health) => oneMoreFailure(health, messageOf(error)));
    throw error;
  }
}

export function isUntouched({ base, tree }: Capture, turn: Turn | undefined): boolean {
  return turn ? turn.base === base && turn.startTree === tree : tree === base;
}

/** A `git gc --prune=now` during the turn takes the recorded tree with it. */
export async function usableTurn(worktree: Worktree, session: string, captured: Capture) {
  const { base, tree } = captured;
  const turn = readTurn(worktree.workspace, session);
  const doubtful = (turn ? [turn.startTree, turn.personsTree, turn.base] : []).filter(
    (id) => id !== base && id !== tree,
  );
  return turn && (await hasObjects(worktree, doubtful)) ? withoutIgnored(worktree, turn, captured) : undefined;
}

async function saveChanges(worktree: Worktree, occasion: Saving, first: Capture): Promise<Saved> {
  const { workspace } = worktree;
  const cleared: string[] = [];
  for (let tries = 1; ; tries++) {
    const isFresh = tries === 1 && first.indexVersion === worktree.indexVersion();
    const captured = isFresh ? first : await capture(worktree);
    const turn = await usableTurn(worktree, occasion.session, captured);
    const earlier = occasion.whole ? captured.base : await earlierTree(worktree, captured, turn);
    const spans = occasion.whole && !turn ? [] : await spansWorked(worktree, captured, turn, occasion.diedAt);
    const findings = findingsOf(occasion, captured, turn);
    if (turn && turn.base !== captured.base) findings.newSecrets.push(...(await secretsCommitted(worktree, turn)));

    const verified = { ...occasion, verified: findings.verified };
    const stored = await store(worktree, verified, captured, earlier, cleared, tries < MOST_TRIES);
    if (stored === 'outdated') continue;

    const after = await stateAfter(worktree, captured, stored);
    const isCommitted = stored?.kind === 'committed';
    // Hooks may have rewritten or refused the commit of the earlier changes.
    const hasEarlier = isCommitted && !stored.hooksRan;
    const kept = [captured.base, turn?.base, after.base, stored && captured.tree, hasEarlier ? earlier : undefined];
    const ended = spans.map((span) => (span.to === captured.tree ? { ...span, to: after.tree } : span));
    await recordWorkSpans(worktree, occasion.session, ended, kept);

    const isOwed = stored !== undefined && !isCommitted && !chosenObstacle(workspace.config.commit, captured.branch);
    writeTurn(workspace, occasion.session, after, {
      open: occasion.continues,
      personsTree: isOwed ? earlier : undefined,
      heldBefore: turn?.heldBefore,
    });
    if (stored) noteHealth(worktree, occasion, stored, isOwed);
    return { ...findings, stored, cleared };
  }
}

function findingsOf({ verified }: Occasion, captured: Capture, turn: Turn | undefined) {
  const held = heldItems(captured);
  return {
    held,
    verified: verified === 'passed' && held.length > 0 ? 'partial' : verified,
    newSecrets: held.filter(({ name, hasSecret }) => hasSecret && !turn?.secrets.includes(name)),
  } as const;
}

async function secretsCommitted(worktree: Worktree, turn: Turn): Promise<Held[]> {
  const moves = (await headMoves(worktree, turn.base, turn.branch)).filter(({ own }) => own);
  const changes = await Promise.all(moves.map(({ from, to }) => diffTrees(worktree, from, to)));
  const found = await holdByContent(worktree, changes.flat());
  return [...found.values()].map((file) => ({ ...file, reason: `${file.reason}, in a commit that is not belay's` }));
}

async function stateAfter(worktree: Worktree, captured: Capture, stored: Stored | undefined): Promise<Capture> {
  // What hooks rewrote is part of this work, and no reason for the next Stop to commit again.
  if (stored?.hooksRan) return capture(worktree);
  return stored?.kind === 'committed' ? { ...captured, base: stored.commit, tree: stored.commit } : captured;
}

function noteHealth(
  { workspace }: Worktree,
  { session, retry }: Occasion,
  { kind, commit, obstacle }: Stored,
  isOwed: boolean,
) {
  updateHealth(workspace, (health) => ({
    lastSave: { at: workspace.now(), kind, commit, session, cause: obstacle?.cause },
    ...(obstacle?.kind === 'lasting' && !retry && oneMoreFailure(health, describeObstacle(obstacle))),
    ...(!isOwed && { failures: undefined }),
  }));
}
