import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { appendRecord, claimFile, readRecord, readRecords, writeRecord } from '../system/private-files.ts';
import type { Places } from '../system/system.ts';
import { shortHash } from '../text/hash.ts';

/** What the hooks of one session know in common. It is all on disk, since each may run in a process of its own. */
export class Session {
  readonly id: string;
  readonly folder: string;

  constructor(places: Places, id: string) {
    this.id = id;
    this.folder = join(sessionsFolder(places), id);
  }

  /** True for only the first caller with this subject. */
  isFirst(subject: string): boolean {
    return claimFile(join(this.folder, 'once', shortHash(subject)));
  }

  read<T>(name: string): T | undefined {
    return readRecord<T>(this.#file(name));
  }

  write(name: string, record: object): void {
    writeRecord(this.#file(name), record);
  }

  /** Safe from hooks that run at the same time, unlike `read` and `write`. */
  append(name: string, record: object): void {
    appendRecord(this.#file(name), record);
  }

  readAll<T>(name: string): T[] {
    return readRecords<T>(this.#file(name));
  }

  remove(name: string): void {
    rmSync(this.#file(name), { force: true });
  }

  #file(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}

export function sessionsFolder(places: Places): string {
  return join(places.state, 'sessions');
}

/** How a session is named to people. The start of a UUID is as good as unique; any other id stays whole. */
export function shortId(id: string): string {
  return /^[\da-f]{8}-/.test(id) ? id.slice(0, 8) : id;
}

/**
 * The session's private scratch folder, which the agent's shell knows as BELAY_SCRATCH. It lies among belay's state,
 * where no other user can plant a link, and is the one place there that the agent may write to.
 */
export function scratchFolder(places: Places, session: string): string {
  return join(places.state, 'scratch', session);
}
