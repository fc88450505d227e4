import { rmSync } from 'node:fs';
import { join } from 'node:path';
import psList from 'ps-list';
import { isAlive, pidOf, signalGroup, type Owner } from '../system/owner.ts';
import { readStored } from '../system/store.ts';
import type { System } from '../system/system.ts';
import { waitUntil } from '../system/waiting.ts';
import { workerFolder } from './supervise.ts';

/** Ends a worker that stopped answering, so that it cannot wake up and act on an event that is answered without it. */
export async function fenceOff(system: System, worker: Owner): Promise<void> {
  const ready = join(workerFolder(system), 'ready');
  if (readStored(ready)?.trim() === worker) rmSync(ready, { force: true });
  if (isAlive(worker)) {
    signalGroup(pidOf(worker), 'SIGSTOP');
    const children = (await psList().catch(() => [])).filter(({ ppid }) => ppid === pidOf(worker));
    signalGroup(pidOf(worker), 'SIGKILL');
    for (const { pid } of children) signalGroup(pid, 'SIGTERM');
    await waitUntil(() => !isAlive(worker), 1000);
  }
  rmSync(join(workerFolder(system), worker), { recursive: true, force: true });
}
