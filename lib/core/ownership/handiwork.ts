// What on disk is one session's alone, for a call that is about to destroy it. It goes by file times, and starts no git.
import type { Stats } from 'node:fs';
import { relative } from 'node:path';
import { rawPathOf } from '../git/raw-path.ts';
import { keptFilesOf } from '../loss/kept-files.ts';
import { findProject } from '../project/project.ts';
import { openWorkspace } from '../project/workspace.ts';
import { Session } from '../session/session.ts';
import { entriesBelow, ifReadable, MOST_ENTRIES } from '../system/entries.ts';
import { lstatOf } from '../system/files.ts';
import type { System } from '../system/system.ts';
import { SECOND } from '../text/units.ts';
import { allCallsOf } from './calls.ts';
import { Claims, FILE_TIME_LAG } from './claims.ts';
import { lastLook, readLedger, type Ledger, type Version } from './ledger.ts';
import { isOwnVersion } from './uncommitted.ts';

export class Handiwork {
  readonly #system: System;
  readonly #session: string;
  readonly #claims: Claims;
  /** A file that was replaced looks new, though it holds what someone else wrote. */
  readonly #replaced: Set<string>;
  readonly #ledgers = new Map<string, { ledger?: Ledger; seen: number }>();

  constructor(system: System, id: string) {
    const session = new Session(system.places, id);
    this.#system = system;
    this.#session = id;
    this.#claims = new Claims('', allCallsOf(session, system.now()), 0);
    this.#replaced = new Set(keptFilesOf(session).map(({ path }) => path));
  }

  /** It came to be during a call, as did all in it, and nobody else has written to any of it. A move keeps a file's age. */
  made(path: string): boolean {
    if (!this.#madeEntry(path)) return false;
    const below = lstatOf(path)?.isDirectory() ? [...entriesBelow(path)] : [];
    return below.length < MOST_ENTRIES && below.every(([entry]) => this.#madeEntry(entry));
  }

  changedLast(path: string): boolean {
    const stats = lstatOf(path);
    return Boolean(stats && [stats.ctimeMs, stats.mtimeMs].some((time) => this.#claims.reached(path, time)));
  }

  /** For a file of the worktree `dir` that differs from HEAD: whether all of that difference is the session's. */
  ownsChanges(dir: string, path: string): boolean {
    const { ledger, seen } = this.#ledgerOf(dir);
    const now = ledger?.dirty.get(rawPathOf(relative(dir, path)))?.now;
    if (!ledger) return this.made(path);
    if (now !== undefined && !this.ownsVersion(dir, path, now)) return false;
    const changed = lstatOf(path)?.ctimeMs ?? 0;
    return changed + FILE_TIME_LAG >= seen ? this.#claims.reached(path, changed) : now !== undefined;
  }

  ownsVersion(dir: string, path: string, version: Version): boolean {
    const { ledger } = this.#ledgerOf(dir);
    return Boolean(ledger && isOwnVersion(ledger, this.#session, rawPathOf(relative(dir, path)), version));
  }

  /** `time` is a commit's, which git cuts to whole seconds. */
  committedAt(time: number): boolean {
    return this.#claims.committed({ from: time, to: time + SECOND });
  }

  #madeEntry(path: string): boolean {
    const stats = ifReadable(path, () => lstatOf(path));
    if (!stats || this.#replaced.has(path) || !this.#claims.reached(path, birthOf(stats))) return false;
    if (stats.isDirectory()) return true;
    if (stats.mtimeMs > stats.birthtimeMs) return this.#claims.reached(path, stats.mtimeMs);
    // An unpacked or copied file may be older than its birth too, but it has an original.
    return !this.#claims.movedTo(path, stats.birthtimeMs) || this.#claims.ranAt(stats.mtimeMs);
  }

  #ledgerOf(dir: string) {
    const known = this.#ledgers.get(dir);
    if (known) return known;
    const project = findProject(this.#system.places, dir);
    const workspace = project?.dir === dir ? openWorkspace(this.#system, project) : undefined;
    // In this order, a look that comes between them makes a change count as unseen, and not as seen.
    const found = { seen: workspace ? lastLook(workspace) : 0, ledger: workspace && readLedger(workspace) };
    this.#ledgers.set(dir, found);
    return found;
  }
}

/** Some file systems record none. */
function birthOf({ birthtimeMs, mtimeMs }: Stats): number {
  return birthtimeMs || mtimeMs;
}
