import { join } from 'node:path';
import { chosenObstacle, describeObstacle, type Obstacle } from '../../core/git/obstacle.ts';
import { readable, type RawPath } from '../../core/git/raw-path.ts';
import { diffTrees } from '../../core/git/trees.ts';
import type { Verification } from '../../core/journal/entry.ts';
import { isHeld, noteCommit, writeLedger, type Ledger } from '../../core/ownership/ledger.ts';
import { NOWHERE } from '../../core/ownership/reach.ts';
import { readTurn, updateTurn, type Turn } from '../../core/ownership/turns.ts';
import { ownFiles } from '../../core/ownership/uncommitted.ts';
import { oneMoreFailure, oneMoreSnapshot, updateHealth } from '../../core/saving/health.ts';
import { readPause } from '../../core/saving/pause.ts';
import { Session } from '../../core/session/session.ts';
import { CANNOT_WRITE, messageOf, unless } from '../../core/system/errors.ts';
import { shortCommit } from '../../core/text/shape.ts';
import { chooseFiles } from './commit/choose-files.ts';
import {
  commitOrSnapshot,
  findObstacle,
  snapshotOf,
  type Attempt,
  type Occasion,
  type Stored,
} from './commit/commit-or-snapshot.ts';
import type { Versions } from './commit/plan.ts';
import { stepBack } from './commit/step-back.ts';
import { withMutex } from './locks/mutex.ts';
import { nameOfWork, resultFor, wordsFor } from './message/waiting-work.ts';
import { takeOrder } from './no-commit-order.ts';
import { keepCheckpoint } from './turn/checkpoint.ts';
import { reflogMark } from './turn/head-moves.ts';
import { hiddenEdits } from './turn/hold-new.ts';
import { look, lookAgain, peek, type Look } from './turn/look.ts';
import { hasUnspannedWork, recordWorkSpans, type Committed } from './turn/work-spans.ts';
import { capture } from './worktree/capture.ts';
import type { Held } from './worktree/hold-back.ts';
import { inspectContent } from './worktree/inspect-content.ts';
import { Worktree } from './worktree/worktree.ts';

const MOST_TRIES = 4;

export interface Saved {
  /** Absent when there was nothing to save. */
  stored?: Stored;
  /** One that began in this turn, though nothing was stored. */
  pause?: Obstacle;
  /** The session's last commit before this save. */
  lastCommit?: string;
  verified?: Verification;
  held: Held[];
  /** The session's files that have a secret: held back, or committed by the agent itself. */
  secrets: Held[];
  /** What the agent has committed itself since the last save. */
  ownCommits?: Ledger['commits'];
  /** Stale locks that were moved aside. */
  cleared: string[];
}

/** Commits the session's work, or snapshots it where the branch cannot take it. `first` is a look that may still be fresh. */
export async function save(worktree: Worktree, occasion: Occasion, first?: Look): Promise<Saved> {
  const { workspace } = worktree;
  try {
    return await withMutex(worktree, async () => {
      const cleared: string[] = [];
      for (let tries = 1; ; tries++) {
        const seen = await lookAgain(worktree, tries === 1 ? first : undefined);
        const saved = await tryToSave(worktree, occasion, seen, cleared, tries < MOST_TRIES);
        if (saved !== 'outdated') return saved;
      }
    });
  } catch (error) {
    workspace.signal.throwIfAborted();
    const snapshot = await lastResort(worktree, occasion).catch(() => undefined);
    unless(CANNOT_WRITE, () => updateHealth(workspace, (health) => oneMoreFailure(health, messageOf(error))));
    if (!snapshot) throw error;
    const safe = `The working tree is safe in snapshot ${shortCommit(snapshot)}.`;
    throw Object.assign(error as Error, { code: undefined, message: `${safe} ${messageOf(error)}` });
  }
}

/** It needs none of belay's own records, which may be what failed. */
async function lastResort(worktree: Worktree, occasion: Occasion): Promise<string | undefined> {
  if (worktree.workspace.config.commit.mode === 'off') return undefined;
  const captured = await peek(worktree).catch(() => capture(worktree));
  return captured.changes.length > 0 ? snapshotOf(worktree, captured, occasion) : undefined;
}

async function tryToSave(
  worktree: Worktree,
  occasion: Occasion,
  first: Look,
  cleared: string[],
  mayRetry: boolean,
): Promise<Saved | 'outdated'> {
  const { workspace } = worktree;
  const { session, whole } = occasion;
  const turn = readTurn(workspace, session);
  const isNew = whole || hasUnspannedWork(first.ledger, session);
  const own = ownFiles(first.ledger, session);
  const hasWork = own.length > 0 || Boolean(occasion.only?.length);
  // The prompt also speaks for work that was waiting. "Commit: none" after a turn without work says only that.
  const workedNow = isNew || own.some(({ changedAt }) => changedAt >= (turn?.started ?? Infinity));
  if (hasWork || (workedNow && !whole)) {
    const order = takeOrder(new Session(workspace.places, session), workedNow ? occasion.closing : undefined);
    if (hasWork) stepBack(worktree, first, own, order);
  }
  const isOn = workspace.config.commit.mode !== 'off' && (whole || hasWork);
  const obstacle = isOn ? findObstacle(worktree, occasion, first.captured) : undefined;

  const seen = isOn && !obstacle ? await withRoomForCommit(worktree, first, occasion) : first;
  const { files, held } = chooseFiles(workspace, seen, occasion, obstacle);
  if (turn) held.push(...hiddenEdits(worktree, turn.started));
  const ownCommits = seen.ledger.commits.filter((commit) => commit.session === session);
  seen.ledger.commits = seen.ledger.commits.filter((commit) => !ownCommits.includes(commit));
  const secrets = await secretsOf(worktree, seen, session, ownCommits);
  const { tree } = seen.captured;
  const result = resultFor(turn, occasion.verified, tree);
  const verified = result === 'passed' && held.length > 0 ? 'partial' : result;
  const closing = wordsFor(turn, occasion.closing ?? '', isNew);
  // Work that is waiting on purpose needs no second snapshot.
  const isDue =
    isOn && files.length > 0 && (isNew || !obstacle || obstacle.kind === 'lasting' || obstacle.kind === 'passing');
  const storing = {
    occasion: { ...occasion, verified, closing },
    files,
    obstacle,
    since: turn?.started ?? Infinity,
    cleared,
    mayRetry,
  };
  const attempt = isDue ? await commitOrSnapshot(worktree, seen, storing) : {};
  if (attempt === 'outdated') return attempt;

  const { stored, plan } = attempt;
  await settle(worktree, seen, attempt, { turn, files });
  const isWaiting = stored ? stored.kind === 'snapshot' : files.length > 0;
  const isChosen = obstacle?.kind === 'paused' || chosenObstacle(workspace.config.commit, seen.captured.branch);
  updateTurn(workspace, session, {
    open: occasion.continues ?? false,
    owed: isOn && isWaiting && !isChosen,
    named: !isWaiting ? undefined : occasion.continues ? turn?.named : nameOfWork(workspace, turn, closing),
    checked: isWaiting && result ? { result, tree } : undefined,
    lastCommit: stored?.kind === 'committed' ? stored.commit : turn?.lastCommit,
    unrecorded: undefined,
  });
  if (stored) noteHealth(worktree, occasion, stored, stored.kind === 'committed' || Boolean(isChosen));
  return {
    stored,
    pause: stored ? undefined : newPause(worktree, occasion, seen, turn),
    lastCommit: turn?.lastCommit,
    verified: verified === 'passed' && plan?.isPartial ? 'partial' : verified,
    held,
    secrets,
    ownCommits,
    cleared,
  };
}

function newPause(worktree: Worktree, occasion: Occasion, { captured }: Look, turn?: Turn): Obstacle | undefined {
  const { workspace } = worktree;
  const { paths, since = 0 } = readPause(workspace) ?? {};
  if (!paths || since < (turn?.started ?? Infinity) || workspace.config.commit.mode === 'off') return undefined;
  const obstacle = findObstacle(worktree, occasion, captured);
  return obstacle?.kind === 'paused' ? obstacle : undefined;
}

/** The limit on snapshots does not hold for what is to be committed. */
async function withRoomForCommit(worktree: Worktree, seen: Look, { session, whole }: Occasion): Promise<Look> {
  const own = new Set(ownFiles(seen.ledger, session).map(({ path }) => path));
  const needed = (path: RawPath) => whole || worktree.workspace.config.commit.scope === 'all' || own.has(path);
  return [...seen.captured.held].some(([path, { forRoom }]) => forRoom && needed(path))
    ? look(worktree, { needed })
    : seen;
}

/** Brings the ledger, the session's spans and the checkpoints up to date with what the save did. */
async function settle(
  worktree: Worktree,
  seen: Look,
  { stored, plan, hooksRan }: Attempt,
  { turn, files }: { turn?: Turn; files: Versions[] },
): Promise<void> {
  const { workspace, repo } = worktree;
  let [after, committed]: [Look, Committed | undefined] = [seen, undefined];
  if (hooksRan && turn) {
    // What a refusing hook has mended is part of the work. What one leaves after the commit is no reason for another.
    const mended = plan ? [] : files.map(({ path }) => join(repo.root, readable(path)));
    const hooks = {
      ...NOWHERE,
      files: mended,
      gitIn: [repo.root],
      reworks: true,
      session: turn.session,
      from: seen.at,
      to: workspace.now(),
    };
    after = await look(worktree, { calls: [hooks] });
  } else if (stored && plan && !hooksRan) {
    const [work, before] = plan.commits.toReversed();
    committed = work && { from: before?.tree ?? seen.captured.base, to: stored.commit, changes: work.changes };
    noteCommit(seen.ledger, plan.changes, { base: stored.commit, reflog: reflogMark(repo) });
  }
  if (turn) await recordWorkSpans(worktree, after.ledger, turn, committed);
  if (stored?.kind === 'snapshot')
    for (const edit of [...after.ledger.edits.values()].flat()) edit.kept ||= edit.owner === turn?.session;
  await keepCheckpoint(worktree, after);
  writeLedger(workspace, after.ledger);
}

async function secretsOf(
  worktree: Worktree,
  { captured, ledger }: Look,
  session: string,
  commits: Ledger['commits'],
): Promise<Held[]> {
  const held = ownFiles(ledger, session).flatMap(({ path, after }) => (isHeld(after) && captured.held.get(path)) || []);
  // Amended or rebased commits may be gone.
  const changes = await Promise.all(commits.map(({ from, to }) => diffTrees(worktree, from, to).catch(() => [])));
  const { secrets } = await inspectContent(worktree, changes.flat());
  const committed = [...secrets.values()].map((file) => ({
    ...file,
    reason: `${file.reason}, in a commit that is not belay's`,
  }));
  return [...held.filter(({ hasSecret }) => hasSecret), ...committed];
}

function noteHealth(
  { workspace }: Worktree,
  { session, retry }: Occasion,
  { kind, commit, obstacle }: Stored,
  isAsWanted: boolean,
) {
  const turn = readTurn(workspace, session)?.started ?? workspace.now();
  updateHealth(workspace, (health) => ({
    ...(kind === 'snapshot' && oneMoreSnapshot(health, turn)),
    lastSave: { at: workspace.now(), kind, commit, session, cause: obstacle?.cause },
    ...(obstacle?.kind === 'lasting' && !retry && oneMoreFailure(health, describeObstacle(obstacle))),
    ...(isAsWanted && { failures: undefined }),
  }));
}
