import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { CANNOT_WRITE, hasCode, unless } from './errors.ts';

const PRIVATE = { mode: 0o600 };

/** One write in append mode, so concurrent writers do not mix. */
export function appendToFile(path: string, text: string): void {
  inFolder(path, () => appendFileSync(path, text, PRIVATE));
}

/** Atomic. With `flush` it also survives a power cut. */
export function replaceFile(path: string, content: string | Buffer, { flush }: { flush?: boolean } = {}): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    inFolder(path, () => writeFileSync(draft, content, { ...PRIVATE, flush }));
    renameSync(draft, path);
  } catch (error) {
    unless(CANNOT_WRITE, () => rmSync(draft, { force: true }));
    throw hasCode(error, ...CANNOT_WRITE) ? Object.assign(error as Error, { path }) : error;
  }
}

/** Creates the file unless it exists. Of concurrent callers exactly one gets true. */
export function claimFile(path: string, content = ''): boolean {
  const create = () => inFolder(path, () => writeFileSync(path, content, { ...PRIVATE, flag: 'wx' }));
  return unless(['EEXIST'], () => (create(), true)) ?? false;
}

export function makePrivateFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
    // A recursive mkdir says that for a full or read-only disk too. One folder at a time gives the true cause.
    makePrivateFolder(dirname(path));
    mkdirSync(path, { mode: 0o700 });
  }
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
