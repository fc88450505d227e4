// Replaces a person's file whole or not at all, even on a full disk.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  linkSync,
  mkdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { CANNOT_WRITE, hasCode, unless } from './errors.ts';
import { isFile, readStored, realPath, removeFile, statOf } from './files.ts';
import { upwards } from './paths.ts';

/** It writes through a link, keeps the file's mode and owner unless given a mode, and makes missing folders. */
export function writeWhole(path: string, content: string | Buffer, mode?: number): void {
  const real = realPath(path);
  mkdirSync(dirname(real), { recursive: true });
  withDraft(real, content, { mode, flush: true }, (draft) => renameSync(draft, real));
}

/** Replaces a file that still holds `expected`. False if someone else has written to it, whose text then stays. */
export function replaceIfUnchanged(path: string, expected: string, content: string): boolean {
  const holdsExpected = (file: string) => readStored(file) === expected;
  return withDraft(path, content, {}, (draft) => {
    const inode = statOf(path)?.ino;
    if (!holdsExpected(path)) return false;
    // A program that has the file open goes on writing to the old one, which this second name shows.
    const old = `${draft}old`;
    const isLinked = unless(['EPERM', 'ENOTSUP', 'ENOSPC', 'ENOENT'], () => (linkSync(path, old), true));
    try {
      // A file that is renamed into place between these two calls is lost, so nothing else may come between them.
      if (statOf(path)?.ino !== inode) return false;
      renameSync(draft, path);
      if (!isLinked || holdsExpected(old)) return true;
      if (readStored(path) === content) renameSync(old, path);
      return false;
    } finally {
      removeFile(old);
    }
  });
}

/** Whether the file, or else the nearest folder above it, may be replaced or added to. The mode counts even for root. */
export function isWritable(path: string): boolean {
  const allows = (each: string) =>
    ((statOf(each)?.mode ?? 0) & 0o222) !== 0 &&
    unless(CANNOT_WRITE, () => (accessSync(each, constants.W_OK), true)) === true;
  const existing = [...upwards(realPath(path))].find(statOf) ?? '/';
  return allows(existing) && (!isFile(existing) || allows(dirname(existing)));
}

function withDraft<T>(
  path: string,
  content: string | Buffer,
  { mode, flush }: { mode?: number; flush?: boolean },
  use: (draft: string) => T,
): T {
  const [draft, stats] = [`${path}.tmp.${process.pid}.belay`, statOf(path)];
  try {
    writeFileSync(draft, content, { flush, mode: stats?.mode });
    const made = statSync(draft);
    if (stats && (made.uid !== stats.uid || made.gid !== stats.gid))
      unless(['EPERM', 'ENOTSUP', 'EINVAL', 'ENOSYS'], () => chownSync(draft, stats.uid, stats.gid));
    const wanted = mode ?? stats?.mode;
    if (wanted !== undefined && wanted !== statSync(draft).mode)
      unless(['EPERM', 'ENOTSUP', 'ENOSYS'], () => chmodSync(draft, wanted));
    return use(draft);
  } catch (error) {
    throw hasCode(error, ...CANNOT_WRITE) ? Object.assign(error as Error, { path }) : error;
  } finally {
    removeFile(draft);
  }
}
