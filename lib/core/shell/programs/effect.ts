import { basename } from 'node:path';
import { absolute } from '../paths.ts';
import type { Command, Effect, Folders } from '../types.ts';

export type Effects = (command: Command, known: Folders) => Effect[];

export function writes(paths: string[], details?: Partial<Effect>): Effect[] {
  return paths.map((path) => ({ kind: 'write', path, ...details }));
}

/** Takes paths away from where they are, with all that is below them. */
export function moves(paths: string[]): Effect[] {
  return paths.map((path) => ({ kind: 'move', path, recursive: true }));
}

/** Writes files of unknown names below a folder, as unpacking an archive does. */
export function fills(folder: string): Effect[] {
  return writes([folder], { recursive: true });
}

/** Where sources land when they are copied to `target`, which may be a folder to put them in. */
export function landings(sources: string[], target: string, { cwd }: Command, known: Folders): Effect[] {
  const isFolder = sources.length > 1 || target.endsWith('/') || known.isFolder(absolute(target, cwd));
  return sources.map((from) => ({ kind: 'write', from, path: isFolder ? `${target}/${basename(from)}` : target }));
}

/** As `host:path` or `s3://bucket`. */
export function isRemote(path: string): boolean {
  return /^[^/]+:/.test(path);
}
