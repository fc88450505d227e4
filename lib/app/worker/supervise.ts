import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { loadPersonal } from '../../core/config/personal.ts';
import { clientProcess } from '../../core/host/client.ts';
import { writeEntry } from '../../core/journal/journal.ts';
import { pathOf, pathsOf } from '../../core/state/locate.ts';
import { listFolder, readStored } from '../../core/system/files.ts';
import { claimFile, replaceFile } from '../../core/system/private-files.ts';
import { isAlive, processIdOf, thisProcess, type ProcessId } from '../../core/system/process-id.ts';
import { programFile } from '../../core/system/program.ts';
import type { Places, System } from '../../core/system/system.ts';

/** A worker that exits in good order removes its folder, and with it this count. */
const MOST_STARTS = 3;

/** A small heap, in which code that has not run for a while stays compiled. */
const V8_FLAGS = ['--max-semi-space-size=2', '--v8-pool-size=1', '--no-flush-bytecode'];

/** Where hooks/launcher/run.sh looks for this session's worker. */
export function workerFolder({ places, env, client }: System): string {
  return pathOf(places, 'worker', { name: client.environment.run(env) ?? '-' });
}

/** Starts the session's worker unless one is running or starting, or too many have crashed. */
export function ensureWorker(system: System, session: string): void {
  const { places, env, client } = system;
  if (!loadPersonal(places).config.worker.enabled || !client.environment.run(env) || !clientProcess(system)) return;
  const folder = workerFolder(system);
  const starts = startsIn(folder);
  // A claim is empty for an instant, until its starter has written its name.
  if (starts.some((owner) => !owner || isAlive(owner))) return;
  if (starts.length >= MOST_STARTS) return giveUp(system, folder, session);

  const claim = join(folder, `start-${starts.length}`);
  if (!claimFile(claim, thisProcess())) return;
  const worker = process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, [...V8_FLAGS, programFile('start.cjs'), '--worker'], {
      cwd: '/',
      env,
      detached: true,
      stdio: 'ignore',
    });
  worker.unref();
  replaceFile(claim, processIdOf(worker.pid ?? 0) ?? thisProcess());
}

export function runningWorkers(places: Places): ProcessId[] {
  return pathsOf(places, 'worker')
    .flatMap((folder) => readStored(join(folder, 'ready'))?.trim() ?? [])
    .filter(isAlive);
}

/** Removes what killed workers left, once their clients are gone too. */
export function sweepWorkerFolders(places: Places): void {
  for (const folder of pathsOf(places, 'worker')) {
    if (processIdOf(Number.parseInt(basename(folder), 10)) || startsIn(folder).some(isAlive)) continue;
    rmSync(folder, { recursive: true, force: true });
  }
}

function giveUp({ places, now }: System, folder: string, session: string): void {
  if (!claimFile(join(folder, 'given-up'))) return;
  const detail = `The worker died ${MOST_STARTS} times, so this session goes on without one.`;
  writeEntry(places, {
    at: now(),
    event: 'Worker',
    session,
    project: '',
    ms: 0,
    notes: [{ kind: 'fault', step: 'worker', detail }],
  });
}

function startsIn(folder: string): ProcessId[] {
  return listFolder(folder)
    .filter((name) => /^start-\d+$/.test(name))
    .map((name) => readStored(join(folder, name)) ?? '');
}
