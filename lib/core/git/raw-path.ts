import type { Repo } from './locate.ts';

/** A path as git's bytes, one to a character, so that a name which is not UTF-8 survives the round trip. */
export type RawPath = string;

export function readable(path: RawPath): string {
  return /[\x80-\xFF]/.test(path) ? Buffer.from(path, 'latin1').toString() : path;
}

export function rawPathOf(name: string): RawPath {
  return Buffer.from(name).toString('latin1');
}

export function onDisk({ root }: Pick<Repo, 'root'>, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
}

export function splitRecords(output: Buffer): string[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

export function joinRecords(records: string[]): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1');
}
