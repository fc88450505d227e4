import type { Readable } from 'node:stream';
import { noteChild } from './children.ts';
import { debugChild } from './debug.ts';
import { Problem } from './errors.ts';
import { signalGroup } from './process-id.ts';
import type { Env, System } from './system.ts';

const OUTPUT_LIMIT = 2 ** 29;
/** Time for git and its hooks to remove their locks between SIGTERM and SIGKILL. */
const GRACE_MS = 500;

export interface RunOptions {
  cwd: string;
  timeoutMs: number;
  env?: Env;
  input?: string | Buffer;
  /** For a server, which ends when its input does. Takes the output so far. */
  holdInputUntil?: (output: string) => boolean;
  /** A descriptor that takes both output streams, in place of collecting them. */
  log?: number;
  /** Output past this many bytes is not collected, and the program finds its pipe closed. */
  outputLimit?: number;
}

export interface RunResult {
  /** Also that of its process group, in which it may have left something running. */
  pid: number;
  /** Undefined when a signal ended it. */
  exitCode: number | undefined;
  timedOut: boolean;
  stdout: Buffer;
  stderr: string;
}

/** Runs a program without a shell or a terminal. At the deadline its whole process group is ended. */
export async function run(system: System, file: string, args: string[], options: RunOptions): Promise<RunResult> {
  // Loaded here, since most of the guard's decisions start no program.
  const { execa } = await import('execa');
  system.signal.throwIfAborted();
  // execa's types know only descriptors 1 to 9, though it passes any on.
  const output = (options.log ?? 'pipe') as 'pipe';
  const { input, holdInputUntil } = options;
  const finished = debugChild(file, args);
  const child = execa(file, args, {
    cwd: options.cwd,
    env: options.env ?? system.env,
    extendEnv: false,
    ...(holdInputUntil ? { stdin: 'pipe' } : input === undefined ? { stdin: 'ignore' } : { input }),
    stdout: output,
    stderr: output,
    encoding: 'buffer',
    // execa would escape all of the output for the message of each exit code but 0, which takes longer than most tools.
    buffer: false,
    detached: true,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) throw new Problem(`Cannot run ${file} in ${options.cwd}: ${(await child).code}.`);

  const [stdout = [], stderr = []] = [child.stdout, child.stderr].map((pipe) => collect(pipe, options.outputLimit));
  if (holdInputUntil) {
    let sofar = '';
    child.stdin?.write(input ?? '');
    child.stdout?.on('data', (chunk) => holdInputUntil((sofar += chunk)) && child.stdin?.end());
  }
  const forget = noteChild(system.places, pid);
  let timedOut = false;
  let ending: Promise<void> | undefined;
  const end = () => {
    signalGroup(pid, 'SIGTERM');
    ending ??= new Promise((done) => setTimeout(done, GRACE_MS)).then(() => {
      signalGroup(pid, 'SIGKILL');
      closePipes();
    });
  };
  const closePipes = () => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy());
  let deadline = setTimeout(() => ((timedOut = true), end()), options.timeoutMs);
  // Something it left in the background may hold the pipes open for ever. What is in them is read first.
  child.once('exit', () => {
    clearTimeout(deadline);
    deadline = setTimeout(() => setImmediate(closePipes), GRACE_MS).unref();
  });
  system.signal.addEventListener('abort', end);

  const { exitCode } = await child;
  clearTimeout(deadline);
  system.signal.removeEventListener('abort', end);
  await ending;
  forget();
  finished(exitCode);
  system.signal.throwIfAborted();
  return { pid, exitCode, timedOut, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() };
}

/** The list fills as the program writes. */
function collect(pipe: Readable | null, limit = OUTPUT_LIMIT): Buffer[] {
  const chunks: Buffer[] = [];
  let room = limit;
  pipe?.on('data', (chunk: Buffer) => {
    chunks.push(chunk.subarray(0, room));
    room = Math.max(0, room - chunk.length);
    if (room === 0) pipe.destroy();
  });
  return chunks;
}
