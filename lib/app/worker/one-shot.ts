import { readSync, writeSync } from 'node:fs';
import { dispatch } from '../../../hooks/dispatch.ts';
import { isAttended } from '../../core/host/client.ts';
import { PAYLOAD_LIMIT } from '../../core/host/payload.ts';
import { forLauncher } from '../../core/host/reply.ts';
import { CANNOT_WRITE, unless } from '../../core/system/errors.ts';
import { createSystem } from '../../core/system/system.ts';
import { debugIfAsked, journalCrashes } from '../diagnostics.ts';
import { ensureWorker } from './supervise.ts';

/** Answers one event. `silentWorker` was asked first and gave no answer. */
export async function runOnce(name: string, silentWorker?: string): Promise<void> {
  const cancel = new AbortController();
  const system = createSystem(process.env, cancel.signal);
  debugIfAsked(system);
  journalCrashes(system);
  // Asked while the client is still there.
  isAttended(system);
  // Children lead their own groups, so they are ended through the signal, and not with this process.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => cancel.abort());
  if (silentWorker) await (await import('./fence.ts')).fenceOff(system, silentWorker);

  const { reply, session, finish } = await dispatch(name, readPayload(), system, Date.now() - process.uptime() * 1000);
  writeAll(Buffer.from(forLauncher(reply)));
  const finishing = finish?.();
  // In print mode, SessionEnd follows at once on StopFailure.
  if (session && name !== 'SessionEnd' && name !== 'StopFailure')
    unless(CANNOT_WRITE, () => ensureWorker(system, session));
  await finishing;
}

// process.stdin and process.stdout would load Node's streams, at a cost of milliseconds.
function readPayload(): Buffer {
  const payload = Buffer.allocUnsafeSlow(PAYLOAD_LIMIT + 1);
  let length = 0;
  for (let read; read !== 0 && length < payload.length; length += read ?? 0) {
    read = unless(['EAGAIN'], () => readSync(0, payload, length, payload.length - length, null));
  }
  return payload.subarray(0, length);
}

function writeAll(bytes: Buffer): void {
  unless(['EPIPE'], () => {
    for (let written = 0; written < bytes.length;) written += writeSync(1, bytes, written);
  });
}
