// Whose change it is: the one place that decides.
import { isPattern, mayName } from '../shell/paths.ts';
import { isInside } from '../system/paths.ts';
import { shortHash } from '../text/hash.ts';
import type { Call } from './timeline.ts';

/** File times lag the clock by a few milliseconds. */
export const FILE_TIME_LAG = 12;

/** When a path changed, as far as the file system tells. */
export interface Moment {
  from: number;
  to: number;
  /** For a file that has no time of its own, such as a deleted one: that of its folder's last change. */
  folder?: number;
  /** The file's own time, where that cannot be right. */
  stamp?: number;
}

export interface Claim {
  /** Absent when it is no session's. */
  owner?: string;
  /** It only changed while one of the owner's calls ran, so it could be the person's typing. */
  inferred?: boolean;
  /** A call is still running, so this may yet change. */
  open?: boolean;
  /** It came out of a stash, and is whose it was before. */
  carried?: boolean;
}

export class Claims {
  readonly #dir: string;
  readonly #calls: (Call & { fileSet: Set<string> })[];

  /** `calls` are those of every session in the worktree `dir`. */
  constructor(dir: string, calls: Call[], since: number) {
    this.#dir = dir;
    // Of several that could have made a change, one that is known to have run comes first, and then the briefest.
    this.#calls = calls
      .filter(({ to, stamps = [] }) => to >= since || stamps.some((stamp) => stamp >= since))
      .map((call) => ({ ...call, fileSet: new Set(call.files) }))
      .sort(
        (a, b) =>
          Number(a.open) - Number(b.open) || Number(a.to === Infinity) - Number(b.to === Infinity) || b.from - a.from,
      );
  }

  /**
   * `committed` is for a change that was first seen inside a commit, which someone else may have made. `lastOwner` made
   * the change before it.
   */
  on(name: string, moment: Moment, committed = false, lastOwner?: string): Claim {
    const path = `${this.#dir}/${name}`;
    const during = this.#calls.filter(
      (call) => overlaps(call, moment) || call.stamps?.includes(moment.stamp ?? moment.to),
    );
    const naming = during.find(({ fileSet, paths }) => fileSet.has(path) || paths.some((each) => covers(each, path)));
    if (naming) return claimBy(naming, moment, naming.reworks);

    const possible = during.filter(
      (call) => (committed ? call.gitIn : call.anywhereIn).includes(this.#dir) && this.#explains(call, moment),
    );
    const unstashing = during.find(({ unstashes, gitIn }) => unstashes && gitIn.includes(this.#dir));
    if (unstashing && !committed) return { carried: true };
    const mending = during.find(({ commits, session }) => commits && session === lastOwner);
    const likeliest = possible.find(({ mentions }) => mentions?.includes(shortHash(path))) ?? possible[0] ?? mending;
    return likeliest ? claimBy(likeliest, moment, true) : {};
  }

  /** Whether a session wrote the file with one of its own tools, and not through a program. */
  wrote(name: string, moment: Moment): boolean {
    return this.#calls.some((call) => call.fileSet.has(`${this.#dir}/${name}`) && overlaps(call, moment));
  }

  /** Whether a call may have made or written the absolute `path` at that time, also as a folder on the way to its file. */
  reached(path: string, time: number): boolean {
    const isOnTheWay = (named: string) => covers(named, path) || isInside(named, path);
    return this.#calls.some(
      (call) =>
        overlaps(call, { from: time, to: time }) &&
        ([...call.files, ...call.paths].some(isOnTheWay) ||
          (call.to < Infinity && call.anywhereIn.some((dir) => isInside(path, dir)))),
    );
  }

  /** Whether a call may have moved something to the absolute `path` at that time. */
  movedTo(path: string, time: number): boolean {
    return this.#calls.some(
      (call) => overlaps(call, { from: time, to: time }) && call.movesTo?.some((named) => covers(named, path)),
    );
  }

  /** Whether any call ran at that time. */
  ranAt(time: number): boolean {
    return this.#calls.some((call) => overlaps(call, { from: time, to: time }));
  }

  committed(moment: Moment): boolean {
    return this.#calls.some((call) => call.commits && overlaps(call, moment));
  }

  /** The session whose git command ran at that moment. */
  gitUser(moment: Moment): string | undefined {
    return this.#calls.find((call) => call.gitIn.includes(this.#dir) && overlaps(call, moment))?.session;
  }

  /** The session whose command of unknown effects ran at that moment, other than in the background. */
  scriptUser(moment: Moment): string | undefined {
    return this.#calls.find(
      (call) => call.anywhereIn.includes(this.#dir) && overlaps(call, moment) && (call.open || call.to < Infinity),
    )?.session;
  }

  /** A folder's time is that of its last change. If the session did not make that one, it may have made none. */
  #explains(call: Call, { folder }: Moment): boolean {
    if (folder === undefined) return true;
    const atFolder = { from: folder, to: folder };
    return (
      call.from - FILE_TIME_LAG <= folder &&
      this.#calls.some((each) => each.session === call.session && overlaps(each, atFolder))
    );
  }
}

function claimBy({ session, open, reworks, doubtfulFrom = Infinity }: Call, moment: Moment, inferred?: boolean): Claim {
  // belay's own steps are never refused.
  return moment.from > doubtfulFrom ? { open: true } : { owner: session, inferred, open: open && !reworks };
}

export function overlaps(call: Call, { from, to }: Moment): boolean {
  // The clock gives whole milliseconds, and a file's time may be finer.
  return call.from - FILE_TIME_LAG <= to && Math.floor(from) <= call.to;
}

function covers(named: string, path: string): boolean {
  return isInside(path, named) || (isPattern(named) && mayName(named, path, true));
}
