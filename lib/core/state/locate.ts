import { join } from 'node:path';
import { listFolder, lstatOf } from '../system/files.ts';
import type { Places } from '../system/system.ts';
import { shortHash } from '../text/hash.ts';
import { escapeRegExp } from '../text/shape.ts';
import { RECORDS, type KindName } from './records.ts';

/** What a record is about. Each fills a part of its path. */
export interface Keys {
  root?: string;
  dir?: string;
  session?: string;
  name?: string;
}

const PART = /\{(\w+)\}/g;
/** Marks a part that no key fills. No path can hold it. */
const ANY = '\0';

export function pathOf(places: Places, kind: KindName, keys: Keys = {}): string {
  return `${places.state}/${fill(kind, keys).replaceAll(ANY, '')}`;
}

/** The paths of the records that exist. A key that is left out matches anything within one name. */
export function pathsOf(places: Places, kind: KindName, keys: Keys = {}): string[] {
  let paths = [places.state];
  for (const name of fill(kind, keys).split('/')) {
    const pattern = name.includes(ANY) && new RegExp(`^${name.split(ANY).map(escapeRegExp).join('.*')}$`);
    const namesIn = (folder: string) => (pattern ? listFolder(folder).filter((one) => pattern.test(one)) : [name]);
    paths = paths.flatMap((folder) => namesIn(folder).map((one) => join(folder, one)));
  }
  return paths.filter((path) => lstatOf(path));
}

/** The folder that holds all records of a kind. */
export function folderOf(places: Places, kind: KindName): string {
  return join(places.state, RECORDS[kind].path.replace(/[/{].*/, ''));
}

function fill(kind: KindName, { root, dir, session, name }: Keys): string {
  const values: Record<string, string | undefined> = { root, project: root, worktree: dir, session, name };
  return RECORDS[kind].path.replace(PART, (_, part: string) => {
    const value = values[part];
    return value === undefined ? ANY : part === 'project' || part === 'worktree' ? shortHash(value) : value;
  });
}
