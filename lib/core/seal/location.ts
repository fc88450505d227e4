import { join } from 'node:path';
import type { Workspace } from '../project/workspace.ts';
import { isFile } from '../system/files.ts';
import { shortHash } from '../text/hash.ts';
import { MANIFEST } from './manifest.ts';

/** Where belay keeps a project's seal, for all of its worktrees. */
export function sealFolder({ places, project }: Workspace): string {
  return join(places.state, 'seals', shortHash(project.root));
}

export function sealFile(workspace: Workspace): string {
  return join(sealFolder(workspace), 'seal.json');
}

export function isSealed(workspace: Workspace): boolean {
  return isFile(sealFile(workspace)) || isFile(join(workspace.project.dir, MANIFEST));
}
