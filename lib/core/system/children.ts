import { unlinkSync } from 'node:fs';
import { pathOf } from '../state/locate.ts';
import { CANNOT_WRITE, unless } from './errors.ts';
import { claimFile } from './private-files.ts';
import { thisProcess } from './process-id.ts';
import type { Places } from './system.ts';

/** A child's deadline dies with a parent that is killed, so each is on record until what this returns is called. */
export function noteChild(places: Places, pid: number): () => void {
  const record = pathOf(places, 'child', { name: `${thisProcess()}.${pid}` });
  const isNoted = unless(CANNOT_WRITE, () => claimFile(record));
  return () => isNoted && unless(['ENOENT'], () => unlinkSync(record));
}
