// The files on disk whose content a call's changes would take away.
import { basename, dirname, join } from 'node:path';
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

/** It surely leaves nothing of what the file held, unlike an edit, a move or the delete of a name that is not known. */
export function wipesOut({ kind, path, partial, edit, from, inPlace, ifAbsent }: FileEffect): boolean {
  return (
    isKnown(path) &&
    (kind === 'delete' || (kind === 'write' && !partial && (!edit || from !== undefined) && !inPlace && !ifAbsent))
  );
}

type Setting = Surroundings & Pick<Scene, 'config' | 'changes'>;

/**
 * For some of a call's changes. Each file comes once, without what is empty, temporary or made again by a tool. Whether
 * git has them is left open.
 */
export function filesAtRisk(scene: Setting, changes: FileEffect[]): FileAtRisk[] {
  const found = new Map<string, FileAtRisk>();
  for (const change of changes) {
    for (const path of pathsOf(scene, change)) {
      const stats = found.has(path) ? undefined : statsOf(path);
      if (!stats?.isFile() || stats.size === 0 || isFleeting(scene, path)) continue;
      if (stats.mode & 0o100 && ifReadable(path, () => isCompiled(path))) continue;
      found.set(path, { path, size: stats.size, change });
    }
  }
  return [...found.values()];
}

function pathsOf(scene: Setting, change: FileEffect): string[] {
  const { kind, path, from, recursive } = change;
  if (!path.startsWith('/') || (kind !== 'delete' && !isKnown(path))) return [];
  if (from) return replacedBy(change, from);
  const takesFolders = recursive && (kind === 'delete' || (kind === 'move' && movesIntoHarm(scene, change)));
  return matches(path).flatMap((match) =>
    takesFolders && !isFleeting(scene, `${match}/`) ? withAllBelow(match) : match,
  );
}

/** A copy lands only on the names that its source has. */
function replacedBy({ path, inPlace }: FileEffect, from: string): string[] {
  const sources = matches(from);
  if (!sources.some(statsOf)) return isPattern(from) ? [] : matches(path);
  const keepsName = isPattern(from) && basename(path) === basename(from);
  return sources.flatMap((source) => {
    const targets = keepsName ? [join(dirname(path), basename(source))] : matches(path);
    return targets.filter(statsOf).flatMap((target) =>
      withAllBelow(source).flatMap((file) => {
        const replaced = target + file.slice(source.length);
        return inPlace && isInSync(file, replaced) ? [] : replaced;
      }),
    );
  });
}

/** By rsync's own test. */
function isInSync(source: string, target: string): boolean {
  const [a, b] = [statsOf(source), statsOf(target)];
  return a?.size === b?.size && a?.mtimeMs === b?.mtimeMs;
}

/** It lands where anything may be deleted, or where this same call deletes. */
function movesIntoHarm(scene: Setting, { named }: FileEffect): boolean {
  return scene.changes.some(
    ({ from, path: landing }) =>
      from === named &&
      (isFleeting(scene, `${landing}/`) ||
        scene.changes.some(({ kind, path }) => kind === 'delete' && isInside(path, landing))),
  );
}

function isFleeting(scene: Setting, path: string): boolean {
  // A folder that the project itself lies in says nothing about its files.
  const top = [scene.project, homeOf(scene.facts)].find((folder) => isInside(path, folder)) ?? '';
  return Boolean(tempFolderOf(scene, path)) || isRegenerable(path.slice(top.length), scene.config.guard.disposable);
}

function withAllBelow(path: string): string[] {
  return statsOf(path)?.isDirectory() ? [...entriesBelow(path)].map(([entry]) => entry) : [path];
}

/** What looks like a pattern may also be a file's very name. */
function matches(pattern: string): string[] {
  const [folder, rest] = splitPattern(pattern);
  if (!rest || !folder) return [pattern];
  const depth = rest.includes('**') ? Infinity : rest.split('/').length;
  return [pattern, ...[...entriesBelow(folder, depth)].flatMap(([entry]) => (mayName(pattern, entry) ? entry : []))];
}

function statsOf(path: string) {
  return ifReadable(path, () => lstatOf(path));
}
