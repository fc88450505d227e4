import type { Stats } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from '../project/workspace.ts';
import { recordOf } from '../state/store.ts';
import { statOf } from '../system/files.ts';
import { MANIFEST } from './manifest.ts';
import type { Seal } from './record.ts';

/** The most paths that are looked at after a shell command. */
export const QUICK_PATHS = 1000;

/** What a sealed file was when it was last compared in this worktree, so that it is not hashed again. */
export interface Sighting {
  stamp: string;
  intact: boolean;
  /** Known once the file has been seen intact. */
  sealedSize?: number;
}

export type Sightings = Map<string, Sighting>;

/** Includes the inode's change time, which no program can set back. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}-${stats.size}-${stats.mtimeMs}-${stats.ctimeMs}` : 'none';
}

export function readSightings(workspace: Workspace, seal: Seal): Sightings {
  return new Map(readEntries<Sighting>(workspace, seal, 'files'));
}

export function writeSightings(workspace: Workspace, seal: Seal, sightings: Sightings): void {
  writeEntries(workspace, seal, 'files', [...sightings]);
}

/** Stamps the few paths that stand for a large seal. A folder's stamp changes when a file is added to it or removed. */
export function watchFolders(workspace: Workspace, seal: Seal, folders: string[]): void {
  const watched = [MANIFEST, ...folders].slice(0, QUICK_PATHS);
  const stamps = watched.map((path): [string, string] => [path, stampIn(workspace, path)]);
  writeEntries(workspace, seal, 'folders', stamps);
}

export function foldersUnchanged(workspace: Workspace, seal: Seal): boolean {
  const stamps = readEntries<string>(workspace, seal, 'folders');
  return stamps?.every(([path, stamp]) => stampIn(workspace, path) === stamp) ?? false;
}

function stampIn({ project }: Workspace, path: string): string {
  return stampOf(statOf(join(project.dir, path)));
}

function readEntries<T>(workspace: Workspace, seal: Seal, name: string): [string, T][] | undefined {
  const record = recordOf<{ seal: string; entries: [string, T][] }>(workspace, 'sightings', { name }).read();
  return record?.seal === seal.manifestHash ? record.entries : undefined;
}

function writeEntries(workspace: Workspace, seal: Seal, name: string, entries: [string, unknown][]): void {
  recordOf(workspace, 'sightings', { name }).write({ seal: seal.manifestHash, entries });
}
