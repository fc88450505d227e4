import { relative } from 'node:path';
import picomatch from 'picomatch';
import type { Workspace } from '../project/workspace.ts';
import { globMatcher } from '../system/globs.ts';
import { expandPath } from '../system/paths.ts';
import { walk, type Listing } from '../system/walk.ts';
import { MANIFEST } from './manifest.ts';

/** What file managers, spreadsheets and git leave beside data that is only being looked at. */
const LITTER = /(^|\/)(\.git|\.DS_Store|Thumbs\.db|desktop\.ini|\.ipynb_checkpoints|(\._|~\$|\.~lock\.)[^/]*)$/;

/** The read-only globs, relative to the project. A manifest cannot name those outside it. */
export function readonlyGlobs({ config, project, places }: Workspace): { inside: string[]; outside: string[] } {
  const globs = config.guard.readonly.map((glob) =>
    /^[~/]/.test(glob) ? relative(project.root, expandPath(glob, project.root, places)) : glob,
  );
  const isOutside = (glob: string) => /^\.\.(\/|$)/.test(glob);
  return { inside: globs.filter((glob) => !isOutside(glob)), outside: globs.filter(isOutside) };
}

/** The files that the globs name, and the folders in which one could appear. */
export async function listCovered(workspace: Workspace, globs: string[]): Promise<Listing> {
  const starts = globs.filter((glob) => !glob.startsWith('!')).map(fixedPartOf);
  const { files, folders } = await walk(workspace, workspace.project.dir, starts, (path) => !LITTER.test(path));
  const covers = globMatcher(globs);
  return {
    files: [...new Set(files)].filter((path) => path !== MANIFEST && covers(path)),
    folders: [...new Set([...starts, ...folders])],
  };
}

function fixedPartOf(glob: string): string {
  return picomatch.scan(glob, { unescape: true }).base.replace(/\/+$/, '');
}
