import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from '../project/workspace.ts';
import { appendRecord, claimFile, readRecord, readRecords, writeRecord } from '../state/store.ts';
import type { Places } from '../system/system.ts';
import { shortHash } from '../text/hash.ts';
import type { Outcome } from '../hook/outcome.ts';

/** What a handler is given beside its event. */
export interface Hook extends Workspace {
  session: Session;
  /** Runs `work` once the reply is on its way, so that the session does not wait for it. */
  later: (step: string, work: (hook: Hook) => Outcome | Promise<Outcome | void>) => void;
}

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
