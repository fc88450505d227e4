import { join } from 'node:path';
import { pathOf } from '../state/locate.ts';
import type { KindName } from '../state/records.ts';
import { recordOf, StoredRecord } from '../state/store.ts';
import { CANNOT_WRITE, unless } from '../system/errors.ts';
import { claimFile } from '../system/private-files.ts';
import type { Places } from '../system/system.ts';
import { shortHash } from '../text/hash.ts';

/** What the hooks of one session know in common. It is all on disk, since each may run in a process of its own. */
export class Session {
  readonly id: string;
  readonly folder: string;
  readonly #places: Places;

  constructor(places: Places, id: string) {
    this.id = id;
    this.folder = pathOf(places, 'session', { session: id });
    this.#places = places;
  }

  /** True for only the first caller with this subject, or for all where that cannot be noted. */
  isFirst(subject: string): boolean {
    return unless(CANNOT_WRITE, () => claimFile(join(this.folder, 'once', shortHash(subject)))) ?? true;
  }

  record<T extends object>(kind: KindName): StoredRecord<T> {
    return recordOf({ places: this.#places }, kind, { session: this.id });
  }

  /** Something that one hook leaves for the next, and that the session can do without. */
  memo<T extends object>(name: string): StoredRecord<T> {
    return recordOf({ places: this.#places }, 'memo', { session: this.id, name });
  }
}

/** How a session is named to people: by eight random digits of a UUID, or else by its whole id. */
export function shortId(id: string): string {
  // One of version 7 starts with the time, which sessions within a minute share.
  if (/^[\da-f]{8}-[\da-f]{4}-7/.test(id)) return id.slice(-8);
  return /^[\da-f]{8}-/.test(id) ? id.slice(0, 8) : id;
}

/** Whether a person who gives `start` can mean this session. */
export function isMeantBy(start: string, id: string): boolean {
  return id.startsWith(start) || shortId(id).startsWith(start);
}

/** The session's private scratch folder, which the agent's shell knows as BELAY_SCRATCH. The client's sandbox lets it write there. */
export function scratchFolder(places: Places, session: string): string {
  return join(places.clientTemp, `belay-${session}`);
}
