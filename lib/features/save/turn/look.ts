import { join } from 'node:path';
import { onDisk, readable, type RawPath } from '../../../core/git/raw-path.ts';
import type { PathStatus } from '../../../core/git/status.ts';
import { diffTrees, missingObjects, type TreeChange } from '../../../core/git/trees.ts';
import type { Call } from '../../../core/ownership/timeline.ts';
import { Claims, FILE_TIME_LAG } from '../../../core/ownership/claims.ts';
import {
  compact,
  emptyLedger,
  isHeld,
  lastLook,
  noteLook,
  readLedger,
  versionIn,
  writeLedger,
  type Ledger,
} from '../../../core/ownership/ledger.ts';
import { callsInTurn, turnsIn } from '../../../core/ownership/turns.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { lstatOf, readStored } from '../../../core/system/files.ts';
import { mapLimited, once } from '../../../core/system/waiting.ts';
import { withMutex } from '../locks/mutex.ts';
import { capture, type Capture, type CaptureOptions } from '../worktree/capture.ts';
import { Worktree } from '../worktree/worktree.ts';
import { holdForRoom } from './allowance.ts';
import { headMoves, reflogMark } from './head-moves.ts';
import { holdNewFiles, noteIgnored } from './hold-new.ts';
import { noteEdits, type Move } from './note-edits.ts';
import { noteShaping } from './shaping.ts';

/** The working tree at one moment, and the ledger as that left it. */
export interface Look {
  at: number;
  captured: Capture;
  ledger: Ledger;
}

export interface LookOptions extends Pick<CaptureOptions, 'keepRefreshed' | 'onChanges'> {
  /** Nobody waits for it, so it leaves large files for later and scans no content twice. */
  inBackground?: boolean;
  /** Paths to record even where snapshots have no room, since they are to be committed. */
  needed?: (path: RawPath) => boolean;
  /** Calls beside those of the sessions, for what one of belay's commands changed. */
  calls?: Call[];
}

/** Captures the working tree, and enters what has changed in the ledger with whose it is. The caller holds the mutex. */
export async function look(worktree: Worktree, options: LookOptions = {}): Promise<Look> {
  const { workspace, repo } = worktree;
  const at = workspace.now();
  const known = readLedger(workspace);
  const [ledger, since] = known ? [known, lastLook(workspace)] : [emptyLedger(), 0];
  const turns = () => turnsIn(workspace, repo.root);
  const reflog = reflogMark(repo);
  if (ledger.dirty.size > 0 && options.onChanges) setImmediate(options.onChanges);
  const captured = await captureFor(worktree, ledger, since, options);
  await noteIgnored(worktree, captured, Math.max(0, ...turns().map(({ started }) => started)));

  const period = { from: since, to: workspace.now() };
  const hasMoved = known && (ledger.base !== captured.base || ledger.reflog !== reflog);
  const moves = hasMoved ? await movesSince(worktree, ledger, captured.base) : [];
  const merging = readStored(join(repo.gitDir, 'MERGE_HEAD'))?.split('\n')[0];
  const merged = await mergedPaths(worktree, ledger.base || captured.base, merging ?? ledger.merging);
  noteEdits(ledger, { repo, captured, moves, merged, period });

  // Read after the capture, so that every call that can have caused a change is on record.
  const open = [...ledger.edits].flatMap(([path, edits]) =>
    edits.flatMap((edit, index) => (edit.open ? { path, edit, last: edits[index - 1] } : [])),
  );
  const claims = once(() =>
    claimsSince(
      workspace,
      open.reduce((time, { edit }) => Math.min(time, edit.moment.from), since),
      options.calls,
    ),
  );
  for (const { path, edit, last } of open) {
    const lastOwner = last?.committed ? undefined : last?.owner;
    const { owner, inferred, open, carried } = claims().on(readable(path), edit.moment, edit.inCommit, lastOwner);
    // A look in the background can come between a write and the event that tells of it.
    const isEarly = options.inBackground && !owner && !carried;
    Object.assign(edit, { owner, inferred, open: open || isEarly, carried });
  }
  noteShaping(worktree, ledger, { captured, moves, claims, since, turns: turns(), atRest: !options.inBackground });

  Object.assign(ledger, { base: captured.base, branch: captured.branch, reflog, merging });
  compact(ledger, Math.min(at, ...turns().map(({ joined }) => joined)));
  writeLedger(workspace, ledger);
  noteLook(workspace, at);
  return { at, captured, ledger };
}

/** `last`, unless the index or the ledger has changed since. The caller holds the mutex. */
export async function lookAgain(worktree: Worktree, last?: Look): Promise<Look> {
  const isFresh = last?.at === lastLook(worktree.workspace) && last.captured.indexVersion === worktree.indexVersion();
  return isFresh ? last : look(worktree);
}

/** For a caller that does not hold the mutex. */
export function lookNow(worktree: Worktree, options?: LookOptions): Promise<Look> {
  return withMutex(worktree, () => look(worktree, options));
}

/** What a look would capture. It needs no mutex, and writes none of belay's records. */
export function peek(worktree: Worktree): Promise<Capture> {
  return captureFor(worktree, readLedger(worktree.workspace) ?? emptyLedger(), lastLook(worktree.workspace), {});
}

function claimsSince(workspace: Workspace, time: number, more: Call[] = []): Claims {
  const { dir } = workspace.project;
  return new Claims(dir, [...turnsIn(workspace, dir).flatMap((turn) => callsInTurn(workspace, turn)), ...more], time);
}

function captureFor(worktree: Worktree, ledger: Ledger, since: number, options: LookOptions): Promise<Capture> {
  const { needed, inBackground = false } = options;
  const claims = once(() => claimsSince(worktree.workspace, since));
  const statsOf = (path: RawPath) => lstatOf(onDisk(worktree.repo, path));
  const isRecorded = (path: RawPath) => ledger.dirty.has(path) && !isHeld(ledger.dirty.get(path)?.now ?? '');
  const isAuthored = (path: RawPath) => {
    const time = statsOf(path)?.ctimeMs ?? 0;
    return ledger.dirty.has(path) || claims().wrote(readable(path), { from: time, to: time });
  };
  const holdMore = async (paths: PathStatus[], base: string) => {
    const unwanted = await holdNewFiles(worktree, base, paths, isAuthored);
    const fresh = paths.flatMap(({ path, unstaged }) => {
      const stats = unstaged === 'changed' && !unwanted.has(path) && !needed?.(path) && statsOf(path);
      return stats && (stats.ctimeMs >= since - FILE_TIME_LAG || !isRecorded(path)) ? { path, size: stats.size } : [];
    });
    return new Map([...unwanted, ...(await holdForRoom(worktree, ledger, fresh, inBackground))]);
  };
  const isScanned = ({ path, after }: TreeChange) => inBackground && ledger.dirty.get(path)?.now === versionIn(after);
  return capture(worktree, { ...options, holdMore, isScanned });
}

async function movesSince(worktree: Worktree, { base, reflog }: Ledger, end: string): Promise<Move[]> {
  // After a history rewrite, git may have collected where HEAD was.
  if ((await missingObjects(worktree, [base])).length > 0) return [];
  const moves = await headMoves(worktree, base, end, reflog);
  return mapLimited(moves, 4, async (move) => ({ ...move, changes: await diffTrees(worktree, move.from, move.to) }));
}

/** A merge that waits for its conflicts has changed files, but not yet moved HEAD. */
async function mergedPaths(worktree: Worktree, base: string, merging: string | undefined): Promise<Set<RawPath>> {
  const fork = merging && (await worktree.maybe(['merge-base', base, merging]));
  return new Set(merging && fork ? (await diffTrees(worktree, fork, merging)).map(({ path }) => path) : []);
}
