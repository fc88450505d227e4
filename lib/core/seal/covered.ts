import picomatch from 'picomatch';
import type { Workspace } from '../project/workspace.ts';
import { globMatcher } from '../system/globs.ts';
import { walk, type Listing } from '../system/walk.ts';
import { MANIFEST } from './manifest.ts';

/** What file managers, spreadsheets and git leave beside data that is only being looked at. */
const LITTER = /(^|\/)(\.git|\.DS_Store|Thumbs\.db|desktop\.ini|\.ipynb_checkpoints|(\._|~\$|\.~lock\.)[^/]*)$/;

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
