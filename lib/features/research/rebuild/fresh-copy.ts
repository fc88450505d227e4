import { chmodSync, constants, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { readonlyGlobs } from '../../../core/project/readonly.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { progressMeter, type ShowProgress } from '../../../core/seal/progress.ts';
import { lstatOf, realPath, statOf, versionOf } from '../../../core/system/files.ts';
import { globMatcher } from '../../../core/system/globs.ts';
import { isInside } from '../../../core/system/paths.ts';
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

/**
 * Copies all but the files that are `made`. A link within the project leads to the same place in the copy. Other links
 * are followed, so that nothing in the copy leads back to the project's data.
 */
export async function copyProject(
  workspace: Workspace,
  to: string,
  made: (path: string) => boolean,
  show: ShowProgress,
): Promise<Copy> {
  const { dir } = workspace.project;
  const rawGlobs = readonlyGlobs(workspace).inside;
  const isRaw = globMatcher(rawGlobs);
  const holdsRaw = (path: string) => isRaw(path) || rawGlobs.some((glob) => glob.startsWith(`${path}/`));
  const links = new Map<string, string>();
  const { files, folders } = await walk(workspace, dir, [''], (path) => {
    if (CACHE.test(path)) return false;
    const target = holdsRaw(path) ? undefined : targetWithin(dir, path);
    if (INSTALLED.test(path)) links.set(path, join(dir, path));
    else if (target !== undefined) links.set(path, join(to, target));
    return !links.has(path);
  });
  for (const folder of folders) mkdirSync(join(to, folder), { recursive: true });
  for (const [path, target] of links) symlinkSync(target, join(to, path));

  const wanted = files.filter((path) => statOf(join(dir, path))?.isFile() && (isRaw(path) || !made(path)));
  const sizeOf = (path: string) => statOf(join(dir, path))?.size ?? 0;
  const total = wanted.reduce((sum, path) => sum + sizeOf(path), 0);
  const meter = progressMeter(workspace, 'Copied', total, show);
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

/** Where a link leads, if the copy has that place too. git-annex's links lead into `.git`, which it lacks. */
function targetWithin(dir: string, path: string): string | undefined {
  if (!lstatOf(join(dir, path))?.isSymbolicLink()) return undefined;
  const real = realPath(join(dir, path));
  const target = relative(dir, real);
  return isInside(real, dir) && !target.split('/').some((name) => CACHE.test(name)) ? target : undefined;
}

export function changedSince(versions: Map<string, string>, dir: string): string[] {
  return [...versions].flatMap(([path, version]) => (versionOf(join(dir, path)) === version ? [] : path));
}
