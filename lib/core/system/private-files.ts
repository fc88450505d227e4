import { appendFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode, Problem, unless } from './errors.ts';
import { readStored } from './files.ts';

/** Stamped as `v` on every stored record. A change of format raises it and migrates in `parseRecord`. */
const FORMAT_VERSION = 1;
const PRIVATE = { mode: 0o600 };

export function readRecord<T>(path: string): T | undefined {
  const text = readStored(path);
  // A power cut can leave a record that was not flushed empty.
  if (!text) return undefined;
  const record = parseRecord<T>(text, path);
  if (!record) throw new Problem(`${path} is damaged. Delete it and try again.`);
  return record;
}

export function writeRecord(path: string, record: object, options?: { flush: boolean }): void {
  replaceFile(path, JSON.stringify({ v: FORMAT_VERSION, ...record }), options);
}

/** One write in append mode, so concurrent writers do not mix. The leading newline ends a torn line. */
export function appendRecord(path: string, record: object): void {
  inFolder(path, () => appendFileSync(path, `\n${JSON.stringify({ v: FORMAT_VERSION, ...record })}\n`, PRIVATE));
}

export function readRecords<T>(path: string): T[] {
  const lines = readStored(path)?.split('\n') ?? [];
  return lines.flatMap((line) => (line && parseRecord<T>(line, path)) || []);
}

/** Atomic. Only what must survive a power cut is flushed, since that costs more than a whole hook. */
export function replaceFile(path: string, content: string | Buffer, { flush = false } = {}): void {
  const draft = `${path}.${process.pid}.tmp`;
  inFolder(path, () => writeFileSync(draft, content, { ...PRIVATE, flush }));
  renameSync(draft, path);
}

/** Creates the file unless it exists. Of concurrent callers exactly one gets true. */
export function claimFile(path: string, content = ''): boolean {
  const create = () => inFolder(path, () => writeFileSync(path, content, { ...PRIVATE, flag: 'wx' }));
  return unless(['EEXIST'], () => (create(), true)) ?? false;
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

function inFolder(path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
    makePrivateFolder(dirname(path));
    write();
  }
}

function parseRecord<T>(text: string, path: string): T | undefined {
  let record: (T & { v?: number }) | null;
  try {
    record = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!record?.v) return undefined;
  if (record.v > FORMAT_VERSION) throw new Problem(`${path} was written by a newer belay. Upgrade belay to read it.`);
  return record;
}
