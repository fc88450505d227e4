// What belay has seen change in a worktree, by path. All sessions there share it.
import type { RawPath } from '../git/raw-path.ts';
import { ABSENT, type Entry, type TreeChange } from '../git/trees.ts';
import type { Workspace } from '../project/workspace.ts';
import { recordOf } from '../state/store.ts';
import { MEGABYTE } from '../text/units.ts';
import type { Claim, Moment } from './claims.ts';

/** What a path holds: git's mode and id, or '' for nothing. A file that git was not given has the mode `held`. */
export type Version = string;

/** A checkpoint in the background leaves larger files to the next look that is waited for. */
export const LARGE_FILE = MEGABYTE;

export interface Edit extends Claim {
  before: Version;
  after: Version;
  /** What HEAD held at the time. */
  head: Version;
  moment: Moment;
  /** It was first seen inside a commit. */
  inCommit?: boolean;
  /** It came with a pull, a checkout or a merge. */
  incoming?: boolean;
  /** It is on the branch. */
  committed?: boolean;
  /** Its owner, working unattended, made a commit without it. */
  leftOut?: boolean;
  /** It took changes out of the file while commits were paused for them, for this cause. They may be in a stash. */
  endedPause?: string;
  /** It is in a checkpoint. */
  kept?: boolean;
  /** It is among a session's work spans, or belongs in none. */
  spanned?: boolean;
}

export interface Ledger {
  /** HEAD, or the empty tree. */
  base: string;
  branch?: string;
  /** The length of HEAD's reflog. */
  reflog: number;
  /** The commit that was being merged in. */
  merging?: string;
  /** The paths that differ from HEAD. */
  dirty: Map<RawPath, { head: Version; now: Version }>;
  /** The held files, and folders with a slash, that `dirty` leaves out. */
  unfollowed?: RawPath[];
  /** Oldest first. */
  edits: Map<RawPath, Edit[]>;
  /** What each staged path holds, and whether belay may commit beside it: a session staged it, or the person has resumed since. */
  staged: Map<RawPath, { version: Version; accepted: boolean }>;
  /** Sessions' own commits that have yet to be scanned for secrets. */
  commits: { session: string; from: string; to: string }[];
  /** The series of checkpoints that the next one joins. */
  checkpoints?: { ref: string; tip: string; base: string; started: number };
  /** At least what snapshots and checkpoints take up. */
  bytes: number;
}

type Maps = 'dirty' | 'edits' | 'staged';
type Stored = Omit<Ledger, Maps> & { [Key in Maps]: Ledger[Key] extends Map<infer K, infer V> ? [K, V][] : never };

export function emptyLedger(): Ledger {
  return { base: '', reflog: 0, dirty: new Map(), edits: new Map(), staged: new Map(), commits: [], bytes: 0 };
}

export function readLedger(workspace: Workspace): Ledger | undefined {
  const stored = recordOf<Stored>(workspace, 'ledger').read();
  return (
    stored && { ...stored, dirty: new Map(stored.dirty), edits: new Map(stored.edits), staged: new Map(stored.staged) }
  );
}

/** The caller holds the worktree's mutex. */
export function writeLedger(workspace: Workspace, ledger: Ledger): void {
  const { dirty, edits, staged } = ledger;
  recordOf<Stored>(workspace, 'ledger').write({ ...ledger, dirty: [...dirty], edits: [...edits], staged: [...staged] });
}

/** Whatever changed before this is in the ledger. It has a record of its own, which the guard can afford to read. */
export function lastLook(workspace: Workspace): number {
  const at = recordOf<{ at: number }>(workspace, 'lastLook').read()?.at ?? 0;
  // The clock may have been set back.
  return at > workspace.now() ? 0 : at;
}

export function noteLook(workspace: Workspace, at: number): void {
  recordOf(workspace, 'lastLook').write({ at });
}

export function versionIn({ mode, id }: Entry): Version {
  return mode === ABSENT ? '' : `${mode} ${id}`;
}

export function heldVersion(stamp: string): Version {
  return `held ${stamp}`;
}

export function isHeld(version: Version): boolean {
  return version.startsWith('held ');
}

/** As of the last look. A folder ends in a slash. */
export function heldPaths({ dirty, unfollowed = [] }: Ledger): RawPath[] {
  return [...[...dirty].flatMap(([path, { now }]) => (isHeld(now) ? path : [])), ...unfollowed];
}

/** The id of a regular file's content. */
export function blobOf(version: Version): string | undefined {
  return /^100\d+ (.+)/.exec(version)?.[1];
}

function entryFor({ base }: Pick<Ledger, 'base'>, path: RawPath, version: Version): Entry {
  const [mode = ABSENT, id = '0'.repeat(base.length)] = version ? version.split(' ') : [];
  return { path, mode, id };
}

export function changeFor(ledger: Pick<Ledger, 'base'>, path: RawPath, before: Version, after: Version): TreeChange {
  return { path, before: entryFor(ledger, path, before), after: entryFor(ledger, path, after) };
}

/** Joins edits that nothing needs apart, and drops a clean file's once no session that is here can have seen them. */
export function compact({ edits, dirty }: Ledger, oldestSession: number): void {
  const isPlain = ({ open, carried, incoming, committed, leftOut, spanned, after, head }: Edit) =>
    !open && !spanned && !carried && !incoming && !committed && !leftOut && after !== head;
  for (const [path, all] of edits) {
    const isStale = ({ moment, committed }: Edit) => (committed || !dirty.has(path)) && moment.to < oldestSession;
    const left: Edit[] = [];
    for (const edit of all.filter((each) => !isStale(each))) {
      const last = left.at(-1);
      const joins = last && isPlain(last) && isPlain(edit) && last.owner === edit.owner;
      if (joins)
        left[left.length - 1] = {
          ...edit,
          before: last.before,
          head: last.head,
          inferred: edit.inferred && last.inferred,
        };
      else left.push(edit);
    }
    if (left.length > 0) edits.set(path, left);
    else edits.delete(path);
  }
}

/** Notes that the branch now holds these versions. */
export function markCommitted(ledger: Ledger, changes: TreeChange[]): void {
  for (const { path, after } of changes) {
    const edits = ledger.edits.get(path) ?? [];
    const reached = edits.findLastIndex((edit) => edit.after === versionIn(after));
    for (const edit of edits.slice(0, reached + 1)) edit.committed = true;
  }
}

/** Enters a commit of belay's own, which spares looking again. */
export function noteCommit(ledger: Ledger, changes: TreeChange[], head: Pick<Ledger, 'base' | 'reflog'>): void {
  markCommitted(ledger, changes);
  for (const { path, after } of changes) {
    const now = ledger.dirty.get(path)?.now;
    if (now === undefined || now === versionIn(after)) ledger.dirty.delete(path);
    else ledger.dirty.set(path, { head: versionIn(after), now });
    ledger.staged.delete(path);
  }
  Object.assign(ledger, head);
}
