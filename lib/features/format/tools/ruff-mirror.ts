// ruff takes only one text on its input, so many earlier texts are laid out in a folder that looks like the project.
import { existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { HookContext } from '../../../core/hook/context.ts';
import { unless } from '../../../core/system/errors.ts';
import { realPath } from '../../../core/system/files.ts';
import { upwards } from '../../../core/system/paths.ts';
import { claimFile, makePrivateFolder } from '../../../core/system/private-files.ts';
import type { SourceFile } from '../source-file.ts';

export interface Earlier {
  file: SourceFile;
  text: string;
}

const SETTINGS = ['.ruff.toml', 'ruff.toml', 'pyproject.toml'];

/**
 * Everything beside the copies is a link to the real thing, so ruff finds the same settings, packages and first-party
 * modules as in the project. Undefined if it would also find settings that the project does not have.
 */
export async function inMirror<T>(
  { project, session }: HookContext,
  older: Earlier[],
  use: (mirrored: (path: string) => string) => Promise<T>,
): Promise<T | undefined> {
  makePrivateFolder(session.folder);
  const home = realPath(session.folder);
  const outside = new Set(foldersAbove(project.dir));
  if (foldersAbove(home).some((folder) => !outside.has(folder) && settingsIn(folder).length > 0)) return undefined;

  const top = mkdtempSync(join(home, 'originals-'));
  const mirrored = (path: string) => join(top, path);
  try {
    // The copies come first, so that none is written through a link.
    for (const { file, text } of older) claimFile(mirrored(file.path), text);
    const folders = new Set(older.flatMap(({ file }) => foldersAbove(file.path)));
    const made = new Set([...folders, ...older.map(({ file }) => file.path)]);
    for (const folder of folders) {
      const names = outside.has(folder) ? settingsIn(folder) : readdirSync(folder);
      for (const path of names.map((name) => join(folder, name))) {
        if (!made.has(path)) unless(['EEXIST'], () => symlinkSync(path, mirrored(path)));
      }
    }
    return await use(mirrored);
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}

function foldersAbove(path: string): string[] {
  return [...upwards(path)].slice(1);
}

function settingsIn(folder: string): string[] {
  return SETTINGS.filter((name) => existsSync(join(folder, name)));
}
