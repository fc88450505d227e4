// Where a project's environment files lie. A hook can afford neither a run of git nor a walk of the whole tree.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { unless } from '../system/errors.ts';
import { statOf } from '../system/files.ts';
import { SECOND } from '../text/units.ts';
import { isEnvFile, isSample } from './names.ts';

interface Listing {
  changed: number;
  envFiles: string[];
  folders: string[];
}

/** How many folders are searched, the shallowest first. */
export const REACH = { quick: 64, thorough: 1500 };
export const UNREADABLE = ['EACCES', 'EPERM', 'EIO', 'ENOENT', 'ENOTDIR'];

const NOT_OURS =
  /^(?:node_modules|bower_components|vendor|venv|site-packages|__pycache__|target|dist|coverage|Pods)$|^\.(?!devcontainer|config|docker|envs?$|secrets)/;
/** A folder this large holds thousands of files, and so data. */
const LARGEST_FOLDER = 128 * 1024;

const listings = new Map<string, Listing>();
/** By top folder. What one search found, a quicker one in the same process knows too. */
const everFound = new Map<string, Set<string>>();

/** Some may be gone. The folders above each of the paths in `near` are searched however deep they lie. */
export function envFilesIn(top: string, reach: number, near: string[]): string[] {
  const folders = new Set([top]);
  // The home folder is no project, and macOS asks the person before it shows some of its folders.
  const most = top === homedir() || top === '/' ? 1 : reach;
  const found = everFound.get(top) ?? new Set();
  const search = (folder: string) => {
    const listing = listingOf(folder, folder === top);
    for (const file of listing?.envFiles ?? []) found.add(file);
    return listing?.folders ?? [];
  };
  for (const folder of folders) for (const inner of search(folder)) if (folders.size < most) folders.add(inner);
  for (const path of near.filter((file) => file.startsWith(`${top}/`) && !isSample(file.slice(top.length)))) {
    // It may be about to be written.
    if (isEnvFile(path)) found.add(path);
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) {
      folders.add(folder);
      search(folder);
    }
  }
  everFound.set(top, found);
  return [...found];
}

function listingOf(folder: string, isTop: boolean): Listing | undefined {
  return unless(UNREADABLE, () => {
    const stats = statOf(folder);
    if (!stats || (stats.size > LARGEST_FOLDER && !isTop)) return undefined;
    const known = listings.get(folder);
    if (known?.changed === stats.ctimeMs) return known;
    const listing: Listing = { changed: stats.ctimeMs, envFiles: [], folders: [] };
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const { name } = entry;
      if (!entry.isDirectory()) {
        if (isEnvFile(name)) listing.envFiles.push(join(folder, name));
      } else if (!NOT_OURS.test(name) && !isSample(`${name}/`)) listing.folders.push(join(folder, name));
    }
    // A second change within one tick of the disk's clock would leave the time as it is.
    if (Date.now() - stats.ctimeMs > SECOND) listings.set(folder, listing);
    return listing;
  });
}
