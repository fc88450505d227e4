import { isLinkedWorktree, mainFolderOf, repoAround, repoAt } from '../git/locate.ts';
import { unless } from '../system/errors.ts';
import { isSameFile, realPath, spelledAsOnDisk } from '../system/files.ts';
import { upwards } from '../system/paths.ts';
import type { Places } from '../system/system.ts';
import { otherForms } from '../text/shape.ts';
import { isRegistered, listedProjects } from './registry.ts';

export interface Project {
  /** The folder that was opted in. All its worktrees share it. */
  root: string;
  /** The top of the worktree in use: `root`, or a linked worktree. */
  dir: string;
  optedIn: boolean;
}

/** The nearest opted-in project around `folder`. */
export function findProject(places: Places, folder: string): Project | undefined {
  const listed = listedProjects(places);
  for (const dir of upwards(realPath(folder))) {
    const repo = repoAt(dir);
    const root = repo && isLinkedWorktree(repo) ? mainFolderOf(repo) : dir;
    const known = [root, ...otherForms(root).filter((form) => isSameFile(form, root))].find(
      (form) => listed.includes(form) || isRegistered(places, form),
    );
    if (known) return { root: known, dir, optedIn: true };
  }
  const spelled = unless(['EACCES'], () => spelledAsOnDisk(folder)) ?? folder;
  return spelled === folder ? undefined : findProject(places, spelled);
}

/** Stands for a folder that is not opted in, where only the personal configuration counts. */
export function looseProject(folder: string): Project {
  const real = realPath(folder);
  const dir = repoAround(real)?.root ?? real;
  return { root: dir, dir, optedIn: false };
}
