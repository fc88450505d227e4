// The files on disk whose content a call's changes would take away.
import { isPattern, mayName, splitPattern } from '../shell/paths.ts';
import { isKnown, type FileEffect } from '../shell/types.ts';
import { entriesBelow, ifReadable } from '../system/entries.ts';
import { lstatOf } from '../system/files.ts';
import { isInside } from '../system/paths.ts';
import { MEGABYTE } from '../text/units.ts';
import type { Scene } from '../verdict/rule.ts';
import { homeOf, tempFolderOf, type Surroundings } from '../verdict/temp.ts';
import { isCompiled, isRegenerable } from './regenerable.ts';

/** For all the private copies before one call. */
export const MOST_COPIED = 100 * MEGABYTE;

export interface FileAtRisk {
  path: string;
  size: number;
  change: FileEffect;
}

/** It leaves nothing of what the file held, unlike an edit or a move. */
export function wipesOut({ kind, partial, edit, from, inPlace, ifAbsent }: FileEffect): boolean {
  return kind === 'delete' || (kind === 'write' && !partial && (!edit || from !== undefined) && !inPlace && !ifAbsent);
}

/** Each once, without what is empty, temporary or made again by a tool. Whether git has them is left open. */
export function filesAtRisk(scene: Surroundings & Pick<Scene, 'config'>, changes: FileEffect[]): FileAtRisk[] {
  const found = new Map<string, FileAtRisk>();
  for (const change of changes) {
    for (const path of pathsOf(change)) {
      const stats = found.has(path) ? undefined : ifReadable(path, () => lstatOf(path));
      if (!stats?.isFile() || stats.size === 0 || tempFolderOf(scene, path)) continue;
      if (stats.mode & 0o100 && ifReadable(path, () => isCompiled(path))) continue;
      // A folder that the project itself lies in says nothing about its files.
      const top = [scene.project, homeOf(scene.facts)].find((folder) => isInside(path, folder)) ?? '';
      if (!isRegenerable(path.slice(top.length), scene.config.guard.disposable))
        found.set(path, { path, size: stats.size, change });
    }
  }
  return [...found.values()];
}

function pathsOf({ path, from }: FileEffect): string[] {
  if (!path.startsWith('/') || !isKnown(path)) return [];
  if (from && !isPattern(from) && ifReadable(from, () => lstatOf(from))?.isDirectory())
    return [...entriesBelow(from)].map(([entry]) => path + entry.slice(from.length));
  if (!isPattern(path)) return [path];
  // A copy of many files lands only on the names that its source has.
  if (from && isPattern(from))
    return matches(from).map((source) => path.replace(/[^/]*$/, () => source.replace(/.*\//, '')));
  return [path, ...matches(path)];
}

function matches(pattern: string): string[] {
  const [folder, rest] = splitPattern(pattern);
  const depth = rest.includes('**') ? Infinity : rest.split('/').length;
  return [...entriesBelow(folder, depth)].flatMap(([entry]) => (mayName(pattern, entry) ? entry : []));
}
