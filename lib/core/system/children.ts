import { rmSync, unlinkSync } from 'node:fs';
import { folderOf, pathOf } from '../state/locate.ts';
import { CANNOT_WRITE, unless } from './errors.ts';
import { listFolder, statOf } from './files.ts';
import { claimFile } from './private-files.ts';
import { isAlive, signalGroup, thisProcess } from './process-id.ts';
import type { Places } from './system.ts';

/** Start times come in whole seconds. */
export const CLOCK_SLACK_MS = 2000;

/** A child's deadline dies with a parent that is killed, so each is on record until what this returns is called. */
export function noteChild(places: Places, pid: number): () => void {
  const record = pathOf(places, 'child', { name: `${thisProcess()}.${pid}` });
  const isNoted = unless(CANNOT_WRITE, () => claimFile(record));
  return () => isNoted && unless(['ENOENT'], () => unlinkSync(record));
}

/** Ends the children of belay processes that were killed. */
export async function endOrphans(places: Places): Promise<void> {
  const orphans = listFolder(folderOf(places, 'child')).filter((name) => !isAlive(name.split('.')[0] ?? ''));
  if (orphans.length === 0) return;
  const started = await startTimes();
  for (const name of orphans) {
    const [pid, record] = [Number(name.split('.')[1]), pathOf(places, 'child', { name })];
    // A process that started after the record was made only has the same pid.
    const offset = (started.get(pid) ?? Infinity) - (statOf(record)?.mtimeMs ?? 0);
    if (Math.abs(offset) <= CLOCK_SLACK_MS) signalGroup(pid, 'SIGTERM');
    rmSync(record, { force: true });
  }
}

/** By pid. */
export async function startTimes(): Promise<Map<number, number | undefined>> {
  const { default: psList } = await import('ps-list');
  return new Map((await psList()).map(({ pid, startTime }) => [pid, startTime?.getTime()]));
}
