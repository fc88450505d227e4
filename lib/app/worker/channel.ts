import { execFileSync } from 'node:child_process';
import { closeSync, constants, fstatSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { PAYLOAD_LIMIT } from '../../core/host/payload.ts';
import { forLauncher, type Reply } from '../../core/host/reply.ts';
import { hasCode, unless } from '../../core/system/errors.ts';
import { makePrivateFolder } from '../../core/system/private-files.ts';
import type { Env } from '../../core/system/system.ts';

const SLOTS = ['0', '1', '2', '3', '4', '5', '6', '7'];
const HEADER_LIMIT = 2 ** 18;

/**
 * Named pipes in a private folder: a shell can use them without starting a process, and no other user or web page can
 * reach them. A launcher writes its request to a slot's file, names the slot on the pipe `calls`, and reads the slot's
 * own pipe.
 */
export function openChannel(folder: string, onCall: (call: Call) => void): { beat: () => void } {
  makePrivateFolder(folder);
  execFileSync('mkfifo', ['-m', '600', 'calls', ...SLOTS], {
    cwd: folder,
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
  });
  const open = new Set<Call>();
  const beat = () => open.forEach((call) => call.beat() || open.delete(call));

  // Opened for writing too, or the pipe would end with its first caller.
  const calls = new Socket({
    fd: openSync(join(folder, 'calls'), constants.O_RDWR | constants.O_NONBLOCK),
    writable: false,
  });
  calls.setEncoding('utf8').on('data', (lines: string) => {
    for (const [, slot = '', event = ''] of lines.matchAll(/^(\d) (\w+)$/gm)) {
      const call = Call.take(join(folder, slot), event);
      if (call) onCall(call);
      if (call) open.add(call);
    }
    setImmediate(beat);
  });
  return { beat };
}

export class Call {
  readonly event: string;
  readonly payload: Buffer;
  /** The variables that the launcher sends with each event. */
  readonly env: Env;
  readonly #cancel = new AbortController();
  readonly #slot: string;
  readonly #pipe: number;
  #unsent?: Buffer;
  #closed = false;

  /** Undefined when the launcher has already gone. */
  static take(slot: string, event: string): Call | undefined {
    const pipe = unless(['ENXIO'], () => openSync(slot, constants.O_WRONLY | constants.O_NONBLOCK));
    if (pipe !== undefined) return new Call(slot, event, pipe);
    rmSync(`${slot}.request`, { force: true });
    return undefined;
  }

  private constructor(slot: string, event: string, pipe: number) {
    const request = readRequest(`${slot}.request`);
    const headerEnd = request.indexOf(0);
    const variables = request.toString('utf8', 0, headerEnd).matchAll(/^(\w+)=(.*)$/gm);
    this.env = Object.fromEntries([...variables].map(([, name, value]) => [name, value || undefined]));
    this.payload = request.subarray(headerEnd + 1);
    this.event = event;
    this.#slot = slot;
    this.#pipe = pipe;
  }

  get signal(): AbortSignal {
    return this.#cancel.signal;
  }

  answer(reply: Reply): void {
    this.#unsent = Buffer.from(forLauncher(reply));
    this.beat();
  }

  /**
   * Sends what is left of the reply, or else a newline that shows the worker to be alive. A write fails once the
   * launcher has gone: that frees the slot, and cancels a call that is still unanswered. False from then on.
   */
  beat(): boolean {
    if (this.#closed) return false;
    try {
      const written = writeSync(this.#pipe, this.#unsent?.length ? this.#unsent : Buffer.from('\n'));
      this.#unsent = this.#unsent?.subarray(written);
    } catch (error) {
      if (!hasCode(error, 'EAGAIN')) this.#close();
    }
    if (!this.#closed && this.#unsent?.length) setTimeout(() => this.beat(), 1);
    return !this.#closed;
  }

  #close(): void {
    this.#closed = true;
    closeSync(this.#pipe);
    rmSync(`${this.#slot}.request`, { force: true });
    if (!this.#unsent) this.#cancel.abort();
  }
}

function readRequest(path: string): Buffer {
  const file = openSync(path, 'r');
  const request = Buffer.allocUnsafe(Math.min(fstatSync(file).size, HEADER_LIMIT + PAYLOAD_LIMIT));
  const length = readSync(file, request);
  closeSync(file);
  return request.subarray(0, length);
}
