// The part of an undo that git cannot do.
import { readFileSync, utimesSync } from 'node:fs';
import { matchesCopy, noteRestored, type KeptFile } from '../../../core/loss/kept-files.ts';
import { Handiwork } from '../../../core/ownership/handiwork.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { Session } from '../../../core/session/session.ts';
import { RECORDS } from '../../../core/state/records.ts';
import { isFile, lstatOf, versionOf } from '../../../core/system/files.ts';
import { withTilde } from '../../../core/system/paths.ts';
import type { Places } from '../../../core/system/system.ts';
import { writeWhole } from '../../../core/system/write-whole.ts';
import { copyAside } from '../private-copies.ts';

export interface Restored {
  path: string;
  outcome: 'restored' | 'changed since' | 'expired';
  copy: string;
  /** Where the version that gave way is. */
  replaced?: string;
}

/** Those whose file is no longer as it was. A call that was refused, or that failed, leaves nothing to bring back. */
export function stillLost(kept: KeptFile[]): KeptFile[] {
  return kept.filter((file) => file.version !== versionOf(file.path) && !matchesCopy(file.path, file));
}

/** Puts each file back as it was before the first of these copies, unless someone else has changed it since. */
export function restoreCopies(workspace: Workspace, id: string, kept: KeptFile[], dryRun?: boolean): Restored[] {
  const [session, own] = [new Session(workspace.places, id), new Handiwork(workspace, id)];
  const results = earliestLost(kept).map(({ path, copy, mode, modified }): Restored => {
    if (!isFile(copy)) return { path, copy, outcome: 'expired' };
    if (lstatOf(path) && !(isFile(path) && own.changedLast(path))) return { path, copy, outcome: 'changed since' };
    if (dryRun) return { path, copy, outcome: 'restored' };
    const replaced = isFile(path) ? copyAside(workspace, path) : undefined;
    writeWhole(path, readFileSync(copy), mode);
    utimesSync(path, modified / 1000, modified / 1000);
    return { path, copy, outcome: 'restored', replaced };
  });
  for (const file of dryRun ? [] : kept) noteRestored(session, file);
  return results;
}

export function describeRestored(
  { path, outcome, copy, replaced }: Restored,
  places: Places,
  dryRun?: boolean,
): string {
  const name = withTilde(path, places);
  if (outcome === 'expired') return `${name} cannot be brought back: copies are kept for ${RECORDS.copy.lasts} days.`;
  if (outcome === 'changed since')
    return `${name} was changed after the session, and stays. Its earlier version is ${withTilde(copy, places)}`;
  const rest = replaced ? `. The session's version is ${withTilde(replaced, places)}` : '.';
  return `${dryRun ? 'Would bring' : 'Brought'} back ${name} from a private copy${rest}`;
}

/** For when an undo cannot go ahead, so that the person can put them back by hand. */
export function whereCopiesAre(kept: KeptFile[], places: Places): string[] {
  return earliestLost(kept)
    .filter(({ copy }) => isFile(copy))
    .map(({ path, copy }) => `The earlier version of ${withTilde(path, places)} is ${withTilde(copy, places)}`);
}

function earliestLost(kept: KeptFile[]): KeptFile[] {
  return stillLost(kept.filter((file) => file === kept.find(({ path }) => path === file.path)));
}
