import { readlinkSync, symlinkSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { pathOf } from '../state/locate.ts';
import { Problem, unless } from '../system/errors.ts';
import { lstatOf } from '../system/files.ts';
import { makePrivateFolder } from '../system/private-files.ts';
import { removeTree } from '../system/remove-tree.ts';
import type { Places } from '../system/system.ts';
import { scratchFolder } from './session.ts';

/** Makes the folder, and a link to it among belay's records, by which any later session finds it. */
export function makeScratch(places: Places, session: string): string {
  const [folder, link] = [scratchFolder(places, session), pathOf(places, 'scratch', { session })];
  makePrivateFolder(places.clientTemp);
  // Anyone may write to the temp folder above it.
  const above = lstatOf(places.clientTemp);
  if (!above?.isDirectory() || above.uid !== process.getuid?.())
    throw new Problem(`${places.clientTemp} is not a folder of yours.`);
  makePrivateFolder(folder);
  makePrivateFolder(dirname(link));
  unless(['EEXIST'], () => symlinkSync(folder, link));
  return folder;
}

export async function removeScratch(places: Places, session: string): Promise<void> {
  const link = pathOf(places, 'scratch', { session });
  const folder = lstatOf(link)?.isSymbolicLink() && readlinkSync(link);
  if (folder && basename(folder) === basename(scratchFolder(places, session))) await removeTree(folder);
  if (lstatOf(link)) await removeTree(link);
}
