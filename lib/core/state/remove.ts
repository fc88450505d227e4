import { rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { unless } from '../system/errors.ts';
import { lstatOf } from '../system/files.ts';
import { upwards } from '../system/paths.ts';
import { removeTree } from '../system/remove-tree.ts';
import type { Places } from '../system/system.ts';
import { DAY } from '../text/units.ts';
import { pathsOf, type Keys } from './locate.ts';
import { kindsWhere, RECORDS, type KindName, type RecordKind } from './records.ts';

/** Removes what has outlived its days. A session's records go together, with its folder. */
export async function removeExpired(places: Places, now: number): Promise<void> {
  const isInSession = ({ path }: RecordKind) => path.startsWith(`${RECORDS.session.path}/`);
  for (const kind of kindsWhere((each) => !isInSession(each))) {
    const { lasts } = RECORDS[kind];
    if (typeof lasts !== 'number') continue;
    for (const path of pathsOf(places, kind)) {
      if (now - (lstatOf(path)?.mtimeMs ?? now) > lasts * DAY) await removeTree(path);
    }
  }
}

/** Removes the records of these kinds that match the keys, and the folders that this leaves empty. */
export async function removeRecords(places: Places, kinds: KindName[], keys: Keys): Promise<void> {
  for (const path of kinds.flatMap((kind) => pathsOf(places, kind, keys))) {
    await removeTree(path);
    for (const folder of upwards(dirname(path), places.state)) {
      if (folder !== places.state) unless(['ENOTEMPTY', 'EEXIST', 'ENOENT'], () => rmdirSync(folder));
    }
  }
}

/** Removes every record that is about the project or one of its worktrees. */
export async function removeProjectRecords(places: Places, root: string, worktrees: string[]): Promise<void> {
  const ofProject = kindsWhere(({ path }) => /\{(root|project)\}/.test(path));
  const ofWorktree = kindsWhere(({ path }) => path.includes('{worktree}')).filter((kind) => !ofProject.includes(kind));
  await removeRecords(places, ofProject, { root });
  for (const dir of worktrees) await removeRecords(places, ofWorktree, { dir });
}
