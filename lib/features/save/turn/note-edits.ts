// Turns the difference between the ledger and a capture into edits, each with its time.
import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import type { Repo } from '../../../core/git/locate.ts';
import { onDisk, rawPathOf, type RawPath } from '../../../core/git/raw-path.ts';
import type { TreeChange } from '../../../core/git/trees.ts';
import { FILE_TIME_LAG, type Moment } from '../../../core/ownership/claims.ts';
import {
  heldVersion,
  isHeld,
  markCommitted,
  versionIn,
  type Edit,
  type Ledger,
  type Version,
} from '../../../core/ownership/ledger.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { upwards } from '../../../core/system/paths.ts';
import type { Capture } from '../worktree/capture.ts';
import type { HeadMove } from './head-moves.ts';

/** A move of HEAD, with what it changed there. */
export interface Move extends HeadMove {
  changes: TreeChange[];
}

type Step = { kind: HeadMove['kind']; from: Version; to: Version };
type Change = Pick<Edit, 'before' | 'after' | 'head' | 'inCommit' | 'incoming' | 'carried'>;

interface Sight {
  repo: Repo;
  captured: Capture;
  moves: Move[];
  /** The paths that a merge in progress, or one that has just ended, brings in. */
  merged: Set<RawPath>;
  /** From the last look to this one. */
  period: { from: number; to: number };
}

/** Brings the ledger's paths up to date. The new edits are left open, for a claim to be made on them. */
export function noteEdits(ledger: Ledger, { repo, captured, moves, merged, period }: Sight): void {
  const dirty = dirtyIn(repo, captured, ledger);
  const steps = stepsByPath(moves);
  for (const path of new Set([...ledger.dirty.keys(), ...dirty.keys(), ...steps.keys()])) {
    const [was, is, moved = []] = [ledger.dirty.get(path), dirty.get(path), steps.get(path)];
    const start = was?.now ?? moved[0]?.from ?? is?.head ?? '';
    const head = is?.head ?? moved.at(-1)?.to ?? was?.head ?? '';
    const end = is?.now ?? head;
    if (start === end) continue;

    const stats = lstatOf(onDisk(repo, path));
    const edits = ledger.edits.get(path) ?? [];
    const last = edits.at(-1);
    const isUntouched = stats && was && (start === stampOf(stats) || stats.ctimeMs < period.from - FILE_TIME_LAG);
    if (!is && !head && stats && !stats.isDirectory()) {
      // It is not deleted: git has been told to ignore it.
      ledger.edits.delete(path);
    } else if (isUntouched && isHeld(start) !== isHeld(end)) {
      // The same file, newly held back or let through.
      if (last?.after === start) Object.assign(last, { after: end, kept: false });
    } else {
      const moment = momentOf(repo, path, stats, period);
      for (const change of changesBetween(start, end, head, moved)) {
        const incoming = change.incoming || merged.has(path);
        edits.push({ ...change, incoming, moment, open: !incoming && !change.carried });
      }
      ledger.edits.set(path, edits);
    }
  }
  ledger.dirty = dirty;
  ledger.unfollowed = [...new Set([...captured.held].flatMap(([path, { name }]) => (dirty.has(path) ? [] : name)))].map(
    rawPathOf,
  );
  for (const { kind, changes } of moves)
    if (kind === 'commit' || kind === 'auto-commit') markCommitted(ledger, changes);
}

function dirtyIn(repo: Repo, { changes, paths, held }: Capture, ledger: Ledger): Ledger['dirty'] {
  const dirty: Ledger['dirty'] = new Map(
    changes.map(({ path, before, after }) => [path, { head: versionIn(before), now: versionIn(after) }]),
  );
  for (const { path, committed } of paths) {
    const hold = held.get(path);
    // Dependencies and litter are too many to follow, and nobody's work.
    if (!hold || ((hold.quiet || hold.name.endsWith('/')) && !ledger.dirty.has(path))) continue;
    dirty.set(path, { head: committed ? versionIn(committed) : '', now: stampOf(lstatOf(onDisk(repo, path))) });
  }
  return dirty;
}

function stampOf(stats: Stats | undefined): Version {
  return heldVersion(`${stats?.size}-${stats?.ctimeMs}`);
}

function stepsByPath(moves: Move[]): Map<RawPath, Step[]> {
  const steps = new Map<RawPath, Step[]>();
  for (const { kind, changes } of moves) {
    for (const { path, before, after } of changes)
      steps.set(path, [...(steps.get(path) ?? []), { kind, from: versionIn(before), to: versionIn(after) }]);
  }
  return steps;
}

/** How a file got from `start` to `end`, given what HEAD did to it meanwhile. */
function changesBetween(start: Version, end: Version, head: Version, steps: Step[]): Change[] {
  const changes: Change[] = [];
  let [before, carried] = [start, false];
  for (const { kind, from, to } of steps) {
    if (before === end) break;
    const isCommit = kind === 'commit' || kind === 'auto-commit';
    // git brings a file along with HEAD only if it is unchanged. Otherwise it merges, as `--autostash` does.
    if (before !== to && (before === from || end === to)) {
      changes.push({ before, after: to, head: to, inCommit: isCommit, incoming: !isCommit });
      before = to;
    } else carried ||= kind === 'incoming' && before !== to;
  }
  return before === end ? changes : [...changes, { before, after: end, head, carried }];
}

function momentOf(repo: Repo, path: RawPath, stats: Stats | undefined, period: Sight['period']): Moment {
  const isRecent = (time: number) => time >= period.from - FILE_TIME_LAG;
  // Some file systems keep whole seconds.
  const latest = (time: number) => (time % 1000 === 0 ? time + 999 : time);
  if (stats && isRecent(latest(stats.ctimeMs))) return { from: stats.ctimeMs, to: latest(stats.ctimeMs) };
  // It was deleted, or came with a folder that was moved.
  const folders = [...upwards(dirname(path), '.')].map((folder) => lstatOf(onDisk(repo, folder))?.ctimeMs ?? 0);
  return { ...period, folder: folders.find((time) => isRecent(latest(time))) ?? 0, stamp: stats?.ctimeMs };
}
