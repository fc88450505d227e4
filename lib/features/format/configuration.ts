import { join } from 'node:path';
import { isFile } from '../../core/system/files.ts';
import { readStored } from '../../core/state/store.ts';

export function holdsAny(folder: string, names: string[]): boolean {
  return names.some((name) => isFile(join(folder, name)));
}

/** Whether a file that many tools share, such as package.json, has a part for one of them. */
export function mentions(folder: string, name: string, sign: RegExp): boolean {
  return holdsAny(folder, [name]) && sign.test(readStored(join(folder, name)) ?? '');
}
