import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { dispatch, HANDLERS } from '../../../hooks/dispatch.ts';
import { warmUp } from '../../../hooks/warm-up.ts';
import { loadPersonal } from '../../core/config/personal.ts';
import { clientProcess } from '../../core/host/client.ts';
import { noteCall } from '../../core/ownership/calls.ts';
import { Session } from '../../core/session/session.ts';
import { CANNOT_WRITE, unless } from '../../core/system/errors.ts';
import { isFile, versionOf } from '../../core/system/files.ts';
import { replaceFile } from '../../core/system/private-files.ts';
import { isAlive, thisProcess } from '../../core/system/process-id.ts';
import { programFile } from '../../core/system/program.ts';
import { createSystem, type System } from '../../core/system/system.ts';
import { MINUTE } from '../../core/text/units.ts';
import { debugIfAsked, journalCrashes } from '../diagnostics.ts';
import { openChannel, type Call } from './channel.ts';
import { sweepWorkerFolders, workerFolder } from './supervise.ts';

/** Well inside the two seconds of silence after which a launcher gives the worker up. */
const BEAT_MS = 250;

/** The session's warm process. It runs the same handlers as a one-shot process, and is only ever a cache. */
export async function serve(): Promise<void> {
  const env = { ...process.env };
  const system = createSystem(env);
  debugIfAsked(system);
  journalCrashes(system);
  const folder = workerFolder(system);
  const ready = join(folder, 'ready');
  const client = clientProcess(system);
  const sessions = new Set<string>();
  const version = versionOf(programFile('belay.cjs'));
  const settings = () => loadPersonal(system.places).config.worker;
  let busy = 0;
  let lastCall = system.now();
  let retiring = false;

  const retire = () => {
    retiring = true;
    rmSync(ready, { force: true });
  };
  const isOutdated = () => versionOf(programFile('belay.cjs')) !== version || !settings().enabled;

  const take = async (call: Call) => {
    if (isOutdated()) retire();
    if (retiring) return call.answer({ status: 'declined', stdout: '', stderr: '' });
    busy++;
    if (call.event === 'SessionEnd') retire();
    const { reply, session, finish } = await dispatch(call.event, call.payload, {
      ...createSystem({ ...env, ...call.env }, call.signal),
      isWorker: true,
    });
    if (session) sessions.add(session);
    call.answer(reply);
    await finish?.();
    busy--;
    lastCall = system.now();
  };

  await Promise.all(Object.values(HANDLERS).map((load) => load()));
  const channel = openChannel(join(folder, thisProcess()), (call) => void take(call));
  replaceFile(ready, `${thisProcess()}\n`);
  sweepWorkerFolders(system.places);
  // Each step reports its own faults when it is really needed.
  warmUp(system).catch(() => {});
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, retire);

  // It leaves a whole beat after retiring, so a launcher that had just seen it ready is declined and not left waiting.
  let leaving = false;
  setInterval(() => {
    channel.beat();
    if (leaving && busy === 0) {
      rmSync(folder, { recursive: true, force: true });
      process.exit(0);
    }
    const idle = busy === 0 && system.now() - lastCall > settings().idle_minutes * MINUTE;
    if (client && !isAlive(client) && !retiring) for (const id of sessions) noteDeath(system, id);
    if (idle || !client || !isAlive(client) || !isFile(ready) || isOutdated()) retire();
    leaving = retiring;
  }, BEAT_MS);
}

/** Otherwise what the person changes in the next minutes could be taken for the work of the call that was running. */
function noteDeath({ places, now }: System, id: string): void {
  const session = new Session(places, id);
  if (session.record('calls').exists()) unless(CANNOT_WRITE, () => noteCall(session, { kind: 'cut', at: now() }));
}
