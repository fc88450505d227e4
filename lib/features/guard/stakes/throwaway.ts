// What lies in a temp folder is nobody's work.
import { repoAround } from '../../../core/git/locate.ts';
import { findProject } from '../../../core/project/project.ts';
import { mayName, splitPattern } from '../../../core/shell/paths.ts';
import type { GitCall } from '../../../core/shell/programs/git.ts';
import { entriesBelow, ifReadable } from '../../../core/system/entries.ts';
import { realPath } from '../../../core/system/files.ts';
import { isInside } from '../../../core/system/paths.ts';
import { recordFacts } from '../../../core/verdict/facts.ts';
import type { Scene } from '../../../core/verdict/rule.ts';
import { homeOf, tempFolderOf } from '../../../core/verdict/temp.ts';
import { realPathOf } from '../machine.ts';

/** A worktree in a temp folder has files of its own, but shares branches and stashes with its repository. */
export type Part = 'files' | 'history';

export function isThrowaway(
  scene: Scene,
  { cwd, redirected }: Pick<GitCall, 'cwd' | 'redirected'>,
  part: Part,
): boolean {
  if (redirected || !cwd.startsWith('/')) return false;
  return scene.facts.askIfUnusual<boolean>(`the ${part} at ${cwd} are a throwaway`, false, (system) => {
    const folder = realPath(splitPattern(cwd)[0]);
    const repo = ifReadable(folder, () => repoAround(folder));
    const place = (part === 'files' ? repo?.root : repo?.commonDir) ?? folder;
    const isProject = findProject(system.places, place)?.root === (repo?.root ?? place);
    return !isProject && Boolean(tempFolderOf({ ...scene, facts: recordFacts(system) }, place));
  });
}

/** Whether all that a real path or pattern may name is in a temp folder, and in no project. */
export function isTemporary(scene: Scene, path: string): boolean {
  const [start, rest] = splitPattern(path);
  const temp = tempFolderOf(scene, start);
  if (!temp) return false;
  if (temp === realPathOf(scene.facts, scene.scratch)) return true;
  // Other programs keep things there too.
  if (start === temp && /^[*/\uE000]*$/.test(rest)) return false;
  const kept = [scene.project, scene.mainProject, homeOf(scene.facts)];
  if (kept.some((folder) => mayName(path, folder, true))) return false;
  if (kept.some((folder) => isInside(folder, start) && reachesInto(scene, path, folder))) return false;
  return !scene.facts.ask(`${start} is in an opted-in project`, ({ places }) =>
    Boolean(ifReadable(start, () => !isInside(temp, findProject(places, start)?.dir ?? '/'))),
  );
}

function reachesInto({ facts }: Scene, pattern: string, folder: string): boolean {
  const mayReach = pattern.includes('**') || pattern.split('/').length > folder.split('/').length;
  const search = () => [...entriesBelow(folder)].some(([entry]) => mayName(pattern, entry));
  return mayReach && facts.ask(`${pattern} matches in ${folder}`, search);
}
