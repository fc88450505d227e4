// Which of the uncommitted changes are a session's.
import type { RawPath } from '../git/raw-path.ts';
import type { Edit, Ledger, Version } from './ledger.ts';

/** A session's uncommitted work in one file. */
export interface OwnFile {
  path: RawPath;
  head: Version;
  /** As the session found it. This differs from `head` when someone else had changed it first. */
  before: Version;
  /** As the session left it. This differs from `now` when someone else has changed it since. */
  after: Version;
  now: Version;
  /** None of the session's calls named it. */
  inferred: boolean;
  leftOut: boolean;
  changedAt: number;
}

/** A file that the session has changed, and nobody since. */
export interface ChangedFile {
  /** Absolute. */
  path: string;
  /** Its text before that, or null if it is new. */
  original: () => Promise<string | null>;
  /** None of the session's calls named it, so the person may have typed it. */
  inferred: boolean;
  /** It also holds someone else's uncommitted changes. */
  shared: boolean;
}

/** Edits in a row by one author. */
type Run = Pick<OwnFile, 'before' | 'after' | 'inferred' | 'leftOut' | 'changedAt'> & { owner?: string };

export function ownFiles({ dirty, edits }: Ledger, session: string): OwnFile[] {
  return [...dirty].flatMap(([path, { head, now }]) => {
    const runs = runsOf(edits.get(path) ?? []);
    const index = runs.findLastIndex(({ owner }) => owner === session);
    const run = runs[index];
    if (!run || run.after === head || run.after === run.before) return [];
    const { before, after, inferred, leftOut, changedAt } = run;
    return { path, head, now, before: index === 0 ? head : before, after, inferred, leftOut, changedAt };
  });
}

/** Whether all that ever set this version of a file apart from HEAD was the session's doing. */
export function isOwnVersion({ edits }: Ledger, session: string, path: RawPath, version: Version): boolean {
  const all = edits.get(path) ?? [];
  const reached = all.findLastIndex(({ after }) => after === version);
  return soleOwner(runsOf(all.slice(0, reached + 1))) === session;
}

/** The paths that someone else has changed since a time, and that are still uncommitted. */
export function changedByOthers({ dirty, edits }: Ledger, session: string, since: number): RawPath[] {
  const isTheirs = ({ owner, incoming, carried, moment }: Edit) =>
    owner !== session && !incoming && !carried && moment.to >= since;
  return [...dirty.keys()].filter((path) => edits.get(path)?.some(isTheirs));
}

/** Who made a file differ from HEAD, oldest first. */
function runsOf(edits: Edit[]): Run[] {
  let runs: Run[] = [];
  let shelved: Run[] = [];
  // A version that comes back, as from a stash or an editor's undo, is whose it was.
  const earlier = new Map<Version, Run[]>();
  for (const edit of edits.filter(({ committed }) => !committed)) {
    const { before, after, head, owner, inferred = false, leftOut = false, carried } = edit;
    const run = { owner, before, after, inferred, leftOut, changedAt: edit.moment.to };
    const known = after !== '' && (!owner || inferred) && earlier.get(after);
    const last = runs.at(-1);
    if (after === head) [shelved, runs] = [last ? runs : shelved, []];
    else if (known) runs = known;
    else if (carried) runs = [{ ...run, before: head, owner: soleOwner(last ? runs : shelved) }];
    else if (last && last.owner === owner)
      runs = runs.with(-1, { ...run, before: last.before, inferred: inferred && last.inferred });
    else runs = [...runs, ...(last || before === head ? [] : [{ ...run, owner: undefined, after: before }]), run];
    earlier.set(after, runs);
  }
  return runs;
}

function soleOwner(runs: Run[]): string | undefined {
  return runs.length === 1 ? runs[0]?.owner : undefined;
}
