import { rmSync } from 'node:fs';
import { folderOf, pathOf } from '../state/locate.ts';
import { listFolder, statOf } from './files.ts';
import { isAlive, signalGroup } from './process-id.ts';
import type { System } from './system.ts';

/** Start times come in whole seconds. */
export const CLOCK_SLACK_MS = 2000;

/** Ends the children of belay processes that were killed. */
export async function endOrphans(system: System): Promise<void> {
  const { places } = system;
  const orphans = listFolder(folderOf(places, 'child')).filter((name) => !isAlive(name.split('.')[0] ?? ''));
  if (orphans.length === 0) return;
  const started = await (await import('./processes.ts')).processTable(system).startTimes();
  for (const name of orphans) {
    const [pid, record] = [Number(name.split('.')[1]), pathOf(places, 'child', { name })];
    // A process that started after the record was made only has the same pid.
    const offset = (started.get(pid) ?? Infinity) - (statOf(record)?.mtimeMs ?? 0);
    if (Math.abs(offset) <= CLOCK_SLACK_MS) signalGroup(pid, 'SIGTERM');
    rmSync(record, { force: true });
  }
}
