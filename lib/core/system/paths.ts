import { accessSync, constants } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { failsWith, unless } from './errors.ts';
import { isFile } from './files.ts';
import type { Env, Places } from './system.ts';

/** True for the folder itself too. Both paths are absolute and normalised. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

/** The folder and those above it, nearest first, up to and including `top`. */
export function* upwards(folder: string, top = '/'): Generator<string> {
  for (let current = folder; ; current = dirname(current)) {
    yield current;
    if (current === top || current === dirname(current)) return;
  }
}

/** Resolves a path from a configuration. One in `~/.claude` follows that folder when it is moved. */
export function expandPath(path: string, from: string, { home, base }: Places): string {
  const below = (start: string, folder: string) => isInside(path, start) && folder + path.slice(start.length);
  return resolve(from, below('~/.claude', base) || below('~', home) || path);
}

export function withTilde(path: string, { home }: Places): string {
  return isInside(path, home) ? `~${path.slice(home.length)}` : path;
}

export function isExecutable(path: string): boolean {
  return (
    unless(['EACCES'], () => isFile(path)) === true && !failsWith('EACCES', () => accessSync(path, constants.X_OK))
  );
}

export function findOnPath(program: string, env: Env): string | undefined {
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, program))
    .find(isExecutable);
}
