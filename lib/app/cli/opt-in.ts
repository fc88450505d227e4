import { resolve } from 'node:path';
import { mainFolderOf, repoAround } from '../../core/git/locate.ts';
import { findProject, type Project } from '../../core/project/project.ts';
import { projectRootFor } from '../../core/project/registry.ts';
import { Problem } from '../../core/system/errors.ts';
import { realPath, statOf } from '../../core/system/files.ts';
import { isInside } from '../../core/system/paths.ts';
import type { Cli } from './command.ts';

/** The project that `init` or `trust` means, whether or not it is opted in yet. */
export function projectToOptIn({ cwd, places }: Cli, folder = '.'): Project {
  const path = realPath(resolve(cwd, folder));
  if (!statOf(path)?.isDirectory()) throw new Problem(`${path} is not a folder.`);
  const root = projectRootFor(path, places);
  if (isInside(realPath(places.home), root)) {
    throw new Problem(`${root} holds your whole home folder, so it cannot be a project. Run this inside one.`);
  }
  const repo = repoAround(path);
  if (repo && mainFolderOf(repo) === root) return { root, dir: repo.root, optedIn: true };
  return findProject(places, path) ?? { root, dir: root, optedIn: true };
}
