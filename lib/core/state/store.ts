import { basename } from 'node:path';
import { CANNOT_WRITE, Problem, unless } from '../system/errors.ts';
import { isFile, readFrom, readStored, removeFile } from '../system/files.ts';
import { appendToFile, replaceFile } from '../system/private-files.ts';
import type { Places } from '../system/system.ts';
import { shortHash } from '../text/hash.ts';
import { parseObject } from '../text/json.ts';
import { pathOf, pathsOf, type Keys } from './locate.ts';
import { RECORDS, type KindName, type RecordKind } from './records.ts';

/** Whose records are meant. A workspace will do. */
interface Scope {
  places: Places;
  project?: Pick<Keys, 'root' | 'dir'>;
}

/** How far a log has been read. Its last bytes tell it from a later log of the same name. */
export interface Bookmark {
  end: number;
  last: Buffer;
}

export const LOG_START: Bookmark = { end: 0, last: Buffer.alloc(0) };
const BOOKMARK_BYTES = 1024;

/** A record that this belay must neither read nor replace. */
class FromNewerBelay extends Problem {}

export function recordOf<T extends object>({ places, project }: Scope, kind: KindName, keys?: Keys): StoredRecord<T> {
  return new StoredRecord(places, kind, pathOf(places, kind, { ...project, ...keys }));
}

/** All that match the keys. One that a newer belay wrote is another session's business, and is passed over. */
export function readEach<T extends object>(places: Places, kind: KindName, keys: Keys): T[] {
  return pathsOf(places, kind, keys).flatMap((path) => {
    try {
      return new StoredRecord<T>(places, kind, path).read() ?? [];
    } catch (error) {
      if (error instanceof FromNewerBelay) return [];
      throw error;
    }
  });
}

/** One file of a kind in the table: a single record, or a log with one on each line. */
export class StoredRecord<T extends object> {
  readonly path: string;
  readonly #places: Places;
  readonly #kind: RecordKind;

  constructor(places: Places, kind: KindName, path: string) {
    this.path = path;
    this.#places = places;
    this.#kind = RECORDS[kind];
  }

  exists(): boolean {
    return isFile(this.path);
  }

  /** Undefined when there is none. Damage never throws. */
  read(): T | undefined {
    const text = readStored(this.path);
    if (text === undefined) return undefined;
    return this.#parse(text) ?? (this.#kind.ifDamaged === 'set aside' ? this.#setAside(text) : undefined);
  }

  write(record: T): void {
    replaceFile(this.path, this.#stamped(record), this.#kind);
  }

  /** Safe from hooks that run at the same time, unlike `read` and `write`. The leading newline ends a torn line. */
  append(record: T): void {
    appendToFile(this.path, `\n${this.#stamped(record)}\n`);
  }

  readLines(): T[] {
    return this.#parseLines(readStored(this.path) ?? '');
  }

  /** The whole lines that follow the bookmark. Undefined if the log no longer holds what was read up to there. */
  readOn({ end, last }: Bookmark): { added: T[]; bookmark: Bookmark } | undefined {
    const start = end - last.length;
    const bytes = readFrom(this.path, start);
    if (!bytes.subarray(0, last.length).equals(last)) return undefined;
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    return {
      added: this.#parseLines(whole.toString('utf8', last.length)),
      bookmark: { end: start + whole.length, last: Buffer.from(whole.subarray(-BOOKMARK_BYTES)) },
    };
  }

  remove(): void {
    removeFile(this.path);
  }

  #stamped(record: T): string {
    return JSON.stringify({ v: this.#kind.version, ...record });
  }

  #parseLines(text: string): T[] {
    return text.split('\n').flatMap((line) => (line && this.#parse(line)) || []);
  }

  #parse(text: string): T | undefined {
    const { version = 0, migrations, ifDamaged } = this.#kind;
    const { v, ...fields }: { v?: unknown } = parseObject(text);
    if (typeof v !== 'number' || (v > version && ifDamaged === 'rebuilt')) return undefined;
    if (v > version) throw new FromNewerBelay(`${this.path} was written by a newer belay. Upgrade belay to read it.`);
    let record: object | undefined = fields;
    for (let from = v; record && from < version; from++) record = migrations?.[from]?.(record as never);
    return record as T | undefined;
  }

  #setAside(text: string): T | undefined {
    const [places, { holds, standIn }] = [this.#places, this.#kind];
    // Where nothing can be written, it stays, and still reads as missing.
    unless(CANNOT_WRITE, () => {
      const name = `${shortHash(this.path + text)}-${basename(this.path)}`;
      const copy = pathOf(places, 'damaged', { name });
      replaceFile(copy, text);
      recordOf<News>({ places }, 'news').append({ damaged: holds, copy });
      if (standIn) this.write(standIn as T);
      else this.remove();
    });
    return standIn as T | undefined;
  }
}

export interface News {
  text?: string;
  /** What a record that was set aside held, and where it is now. */
  damaged?: string;
  copy?: string;
}
