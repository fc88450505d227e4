import { constants, mkdirSync, renameSync, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Workspace } from '../project/workspace.ts';
import { Problem } from '../system/errors.ts';
import { isFile, realPath } from '../system/files.ts';
import { isInside } from '../system/paths.ts';
import { hashFile } from './hash.ts';

/** Refuses a folder whose copies would be the data itself, or be sealed with it. */
export function checkBackupFolder({ project }: Workspace, folder: string, dataFolders: string[]): void {
  const real = realPath(folder);
  const isData = (path: string) => {
    const data = realPath(join(project.dir, path));
    return isInside(real, data) || realPath(join(folder, path)) === data;
  };
  if (real === project.dir || dataFolders.some(isData)) {
    throw new Problem(`${folder} cannot hold the backup. Choose a folder outside the raw data, best on another disk.`);
  }
}

/** Copies a sealed file to the same path under `folder`. A different, earlier copy is kept under its hash. */
export async function backUp(workspace: Workspace, folder: string, path: string, hash: string): Promise<void> {
  const copy = join(folder, path);
  const earlier = isFile(copy) ? await hashFile(workspace, copy) : undefined;
  if (earlier === hash) return;
  const draft = `${copy}.belay-draft`;
  mkdirSync(dirname(copy), { recursive: true });
  rmSync(draft, { force: true });
  await copyFile(join(workspace.project.dir, path), draft, constants.COPYFILE_FICLONE);
  if ((await hashFile(workspace, draft)) !== hash) {
    rmSync(draft);
    throw new Problem(`${path} changed while it was being sealed. Let what writes it finish, then seal again.`);
  }
  if (earlier) renameSync(copy, `${copy}.${earlier.slice(0, 12)}`);
  renameSync(draft, copy);
}
