import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { loadPersonal } from '../config/personal.ts';
import { mainFolderOf, repoAround } from '../git/locate.ts';
import { folderOf } from '../state/locate.ts';
import { RECORDS } from '../state/records.ts';
import { recordOf } from '../state/store.ts';
import { unless } from '../system/errors.ts';
import { realPath } from '../system/files.ts';
import { expandPath, isInside } from '../system/paths.ts';
import type { Places } from '../system/system.ts';

/** The layers that a project holds, lowest first. */
export const CONFIG_FILES = ['.claude/belay.toml', '.claude/belay.local.toml'] as const;
export type ConfigFile = (typeof CONFIG_FILES)[number];

/** The text of each file as the person approved it. */
export type Approved = Partial<Record<ConfigFile, string>>;

export interface Registration {
  approved: Approved;
  /** What a linked worktree was approved with, by its folder. Its branch may differ from the main one's. */
  worktrees?: Record<string, Approved>;
  /** Texts that were approved before, which a worktree on an older commit still has. */
  earlier?: string[];
  /** The guard's rules that `belay allow` has lifted. */
  allowed?: string[];
}

const MOST_EARLIER = 20;

/** Undefined unless `init` or `trust` opted the project in. */
export function readRegistration(places: Places, root: string): Registration | undefined {
  return approvalOf(places, root).read();
}

/** True even of a record that cannot be read, so that such a project stays guarded. */
export function isRegistered(places: Places, root: string): boolean {
  return approvalOf(places, root).exists();
}

/** Approving in a linked worktree leaves the other worktrees as they are. */
export function register(places: Places, { root, dir }: { root: string; dir: string }, approved: Approved): void {
  const before = readRegistration(places, root);
  const earlier = [...new Set([...Object.values(before?.approved ?? {}), ...(before?.earlier ?? [])])].slice(
    0,
    MOST_EARLIER,
  );
  const after: Registration =
    before && dir !== root
      ? { ...before, worktrees: { ...before.worktrees, [dir]: approved } }
      : { ...before, approved, earlier };
  approvalOf(places, root).write(after);
}

export function setAllowed(places: Places, root: string, allowed: string[]): void {
  approvalOf(places, root).write({ approved: {}, ...readRegistration(places, root), allowed });
}

/** The projects that the personal configuration names, whether or not this machine has them. */
export function listedProjects(places: Places): string[] {
  return loadPersonal(places).config.projects.map((path) => projectRootFor(expandPath(path, '/', places), places));
}

export function allProjects(places: Places): string[] {
  // Records lie in a mirror of the file system, so a path finds its own without hashing or a shared file.
  const mirror =
    unless(['ENOENT'], () => readdirSync(folderOf(places, 'approval'), { recursive: true, encoding: 'utf8' })) ?? [];
  const registered = mirror
    .filter((path) => basename(path) === basename(RECORDS.approval.path))
    .map((path) => dirname(`/${path}`));
  return [...new Set([...registered, ...listedProjects(places)])].sort();
}

/** What opting in from `folder` means: its whole repository, unless that is the home folder's. */
export function projectRootFor(folder: string, places: Places): string {
  const real = realPath(folder);
  const repo = repoAround(real);
  return repo && !isInside(realPath(places.home), repo.root) ? mainFolderOf(repo) : real;
}

function approvalOf(places: Places, root: string) {
  return recordOf<Registration>({ places }, 'approval', { root });
}
