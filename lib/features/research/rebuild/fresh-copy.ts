import { chmodSync, constants, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readonlyGlobs } from '../../../core/project/readonly.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { progressMeter, type ShowProgress } from '../../../core/seal/progress.ts';
import { statOf, versionOf } from '../../../core/system/files.ts';
import { globMatcher } from '../../../core/system/globs.ts';
import { walk } from '../../../core/system/walk.ts';

/** Installed packages are linked, since many do not work from another folder. */
const INSTALLED = /(^|\/)(\.?venv|\.pixi|\.conda|node_modules|renv\/library|packrat\/lib)$/;
/** With these, a build would skip its work. */
const CACHE =
  /(^|\/)(\.git|\.snakemake|\.sconsign[^/]*|\.doit\.db[^/]*|\.pytask[^/]*|\.quarto|_targets|_freeze|__pycache__|\.RData)$/;

export interface Copy {
  /** The version of each file in the project. */
  project: Map<string, string>;
  /** The version of each raw file in the copy. */
  raw: Map<string, string>;
}

/** Copies all but the files that are `made`. Links are followed, so that nothing in the copy leads back to the project's data. */
export async function copyProject(
  workspace: Workspace,
  to: string,
  made: (path: string) => boolean,
  show: ShowProgress,
): Promise<Copy> {
  const { dir } = workspace.project;
  const isRaw = globMatcher(readonlyGlobs(workspace).inside);
  const linked: string[] = [];
  const { files, folders } = await walk(workspace, dir, [''], (path) => {
    if (INSTALLED.test(path)) linked.push(path);
    return !INSTALLED.test(path) && !CACHE.test(path);
  });
  for (const folder of folders) mkdirSync(join(to, folder), { recursive: true });
  for (const path of linked) symlinkSync(join(dir, path), join(to, path));

  const wanted = files.filter((path) => statOf(join(dir, path))?.isFile() && (isRaw(path) || !made(path)));
  const sizeOf = (path: string) => statOf(join(dir, path))?.size ?? 0;
  const meter = progressMeter(
    workspace,
    'Copied',
    wanted.reduce((sum, path) => sum + sizeOf(path), 0),
    show,
  );
  const raw = new Map<string, string>();
  for (const path of wanted) {
    workspace.signal.throwIfAborted();
    const copy = join(to, path);
    await copyFile(join(dir, path), copy, constants.COPYFILE_FICLONE);
    if (isRaw(path)) {
      chmodSync(copy, statSync(copy).mode & 0o555);
      raw.set(path, versionOf(copy));
    }
    meter(sizeOf(path));
  }
  return { project: new Map(files.map((path) => [path, versionOf(join(dir, path))])), raw };
}

export function changedSince(versions: Map<string, string>, dir: string): string[] {
  return [...versions].flatMap(([path, version]) => (versionOf(join(dir, path)) === version ? [] : path));
}
