import { join } from 'node:path';
import type { Workspace } from '../project/workspace.ts';
import { recordOf } from '../state/store.ts';
import { isFile } from '../system/files.ts';
import { MANIFEST } from './manifest.ts';

export function isSealed(workspace: Workspace): boolean {
  return recordOf(workspace, 'seal').exists() || isFile(join(workspace.project.dir, MANIFEST));
}
