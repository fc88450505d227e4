import { readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { loadPersonal } from '../config/personal.ts';
import { mainFolderOf, repoAround } from '../git/locate.ts';
import { unless } from '../system/errors.ts';
import { realPath } from '../system/files.ts';
import { expandPath, isInside } from '../system/paths.ts';
import { readRecord, writeRecord } from '../system/store.ts';
import type { Places } from '../system/system.ts';

/** The layers that a project holds, lowest first. */
export const CONFIG_FILES = ['.claude/belay.toml', '.claude/belay.local.toml'] as const;
export type ConfigFile = (typeof CONFIG_FILES)[number];

/** The text of each file as the person approved it. */
export type Approved = Partial<Record<ConfigFile, string>>;

// Records lie in a mirror of the file system, so a path finds its own without hashing or a shared file.
const RECORD = '@project.json';

/** Undefined unless `init` or `trust` opted the project in. */
export function readApproved(places: Places, root: string): Approved | undefined {
  return readRecord<{ approved: Approved }>(recordOf(places, root))?.approved;
}

export function register(places: Places, root: string, approved: Approved): void {
  writeRecord(recordOf(places, root), { approved }, { flush: true });
}

export function unregister(places: Places, root: string): void {
  rmSync(recordOf(places, root), { force: true });
}

/** The projects that the personal configuration names, whether or not this machine has them. */
export function listedProjects(places: Places): string[] {
  return loadPersonal(places).config.projects.map((path) => projectRootFor(expandPath(path, '/', places), places));
}

export function allProjects(places: Places): string[] {
  const mirror = unless(['ENOENT'], () => readdirSync(mirrorOf(places), { recursive: true, encoding: 'utf8' })) ?? [];
  const registered = mirror.filter((path) => basename(path) === RECORD).map((path) => dirname(`/${path}`));
  return [...new Set([...registered, ...listedProjects(places)])].sort();
}

/** What opting in from `folder` means: its whole repository, unless that is the home folder's. */
export function projectRootFor(folder: string, places: Places): string {
  const real = realPath(folder);
  const repo = repoAround(real);
  return repo && !isInside(realPath(places.home), repo.root) ? mainFolderOf(repo) : real;
}

function recordOf(places: Places, root: string): string {
  return join(mirrorOf(places), root, RECORD);
}

function mirrorOf(places: Places): string {
  return join(places.state, 'projects');
}
