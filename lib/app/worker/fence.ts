import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readStored } from '../../core/system/files.ts';
import { endOrphans } from '../../core/system/orphans.ts';
import { isAlive, pidOf, signalGroup, type ProcessId } from '../../core/system/process-id.ts';
import type { System } from '../../core/system/system.ts';
import { waitUntil } from '../../core/system/waiting.ts';
import { workerFolder } from './supervise.ts';

/** Ends a worker that stopped answering, so that it cannot wake up and act on an event that is answered without it. */
export async function fenceOff(system: System, worker: ProcessId): Promise<void> {
  const ready = join(workerFolder(system), 'ready');
  if (readStored(ready)?.trim() === worker) rmSync(ready, { force: true });
  if (isAlive(worker)) signalGroup(pidOf(worker), 'SIGKILL');
  await waitUntil(() => !isAlive(worker), 1000);
  // Without a process list they are left to the next session start, and the event still gets its answer.
  await endOrphans(system).catch(() => {});
  rmSync(join(workerFolder(system), worker), { recursive: true, force: true });
}
