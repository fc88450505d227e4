import { basename, dirname, join, relative } from 'node:path';
import { Problem } from '../system/errors.ts';
import { listFolder, lstatOf, readText, realPath } from '../system/files.ts';
import { escapeGlob, globMatcher } from '../system/globs.ts';
import { expandPath, isInside, upwards, withTilde } from '../system/paths.ts';
import type { Workspace } from './workspace.ts';

/** Where to look for a project's file: from `folder` up to the top, then in the main worktree, for what git ignores. */
export function foldersToSearch({ project }: Workspace, folder: string): string[] {
  const own = isInside(folder, project.dir) ? upwards(folder, project.dir) : [project.dir];
  return [...new Set([...own, project.root])];
}

/** The nearest file with one of the names. Letter case is ignored, as it is on the Mac that a project may come from. */
export function findUserFile(workspace: Workspace, folders: string[], names: string[]): string | undefined {
  for (const path of folders.flatMap((folder) => names.map((name) => expandPath(name, folder, workspace.places)))) {
    if (lstatOf(path)) return path;
    const wanted = basename(path).toLowerCase();
    const spelling = listFolder(dirname(path)).find((name) => name.toLowerCase() === wanted);
    if (spelling) return join(dirname(path), spelling);
  }
  return undefined;
}

/** A link in a cloned repository must not put the person's other files before the agent. */
export function linksOutside({ project }: Workspace, path: string): boolean {
  const isInProject = (file: string) => isInside(file, project.dir) || isInside(file, project.root);
  return isInProject(path) && !isInProject(realPath(path));
}

export function readUserFile(workspace: Workspace, path: string, limit?: number): string {
  if (linksOutside(workspace, path)) throw new Problem(`${path} links outside the project, so it was not read.`);
  const text = readText(path, limit);
  if (text === undefined) throw new Problem(`${path} is a link to a file that does not exist.`);
  return text;
}

export function contextsFolder({ config, project, places }: Workspace): string {
  return expandPath(config.context.dir, project.dir, places);
}

/** A path as people and the agent are shown it. */
export function shownPath({ project, places }: Workspace, path: string): string {
  return isInside(path, project.dir) ? relative(project.dir, path) : withTilde(path, places);
}

/**
 * Whether the globs name `path` or a folder above it. A glob starts at `~`, at `/` or at the top of the project.
 * A worktree matches wherever its project does.
 */
function matchesPath({ project, places }: Workspace, globs: readonly string[], path: string): boolean {
  const escaped = { ...places, home: escapeGlob(realPath(places.home)), base: escapeGlob(places.base) };
  const absolute = globs.map((glob) =>
    glob.replace(/^(!?)(.*)/s, (_, not: string, rest: string) => {
      return not + (rest.startsWith('**') ? rest : expandPath(rest, escapeGlob(project.root), escaped));
    }),
  );
  const inMainWorktree = isInside(path, project.dir) ? join(project.root, relative(project.dir, path)) : path;
  return [path, inMainWorktree].some(globMatcher(absolute));
}

/** Like `matchesPath`, except that a glob without a slash matches a name at any depth. */
export function matchesAnywhere(workspace: Workspace, globs: readonly string[], path: string): boolean {
  const anyDepth = globs.map((glob) => glob.replace(/^(!?)([^/~!][^/]*)$/, '$1**/$2'));
  return matchesPath(workspace, anyDepth, path);
}
