// Looks at whatever a command names, which may be anything.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from './errors.ts';

export const MOST_ENTRIES = 5000;

/** A command may name any path: one that we may not read, or that no file could have. */
export function ifReadable<T>(path: string, look: () => T): T | undefined {
  return path.length > 4096 || path.includes('\0') ? undefined : unless(['EACCES', 'EPERM', 'EIO'], look);
}

/** Some of what lies below a folder, nearest first, and whether each is a folder. */
export function* entriesBelow(top: string, depth = Infinity): Generator<[path: string, isFolder: boolean]> {
  const waiting: [string, number][] = [[top, 1]];
  let seen = 0;
  for (const [folder, level] of waiting) {
    const read = () =>
      unless(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'], () => readdirSync(folder, { withFileTypes: true }));
    for (const entry of ifReadable(folder, read) ?? []) {
      if (++seen > MOST_ENTRIES && depth > 1) return;
      const path = join(folder, entry.name);
      yield [path, entry.isDirectory()];
      if (entry.isDirectory() && level < depth && entry.name !== '.git' && entry.name !== 'node_modules')
        waiting.push([path, level + 1]);
    }
  }
}
