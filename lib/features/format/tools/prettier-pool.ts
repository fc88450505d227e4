import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { Problem } from '../../../core/system/errors.ts';
import { versionOf } from '../../../core/system/files.ts';
import { programFile } from '../../../core/system/program.ts';
import { TOOL_DEADLINE, timedOut } from '../programs.ts';
import type { Answer, Question } from './prettier-thread.ts';

interface Thread {
  worker: Worker;
  program: string;
  /** The version of each file that the thread may hold in a cache, including those that do not exist. */
  watched: Map<string, string>;
}

/** Past this many, a fresh thread is cheaper than checking them all at each edit. */
const MOST_WATCHED = 3000;

let thread: Thread | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Formats one text in the warm thread. `configFiles` are the places where a configuration for it could be. */
export function askPrettier(question: Question, configFiles: string[]): Promise<Answer> {
  return inTurn(async () => {
    if (thread?.program !== question.program) drop();
    const current = (thread ??= start(question.program));
    watch(current, configFiles);
    try {
      const answer = await exchange(current.worker, question);
      if (answer.failure) throw new Problem(answer.failure);
      watch(current, answer.loaded ?? []);
      return answer;
    } catch (error) {
      // It may be stuck, and Node remembers an import that failed.
      drop();
      throw error;
    }
  });
}

/** A thread cannot forget a module, so it is replaced once prettier, a plugin or a configuration has changed. */
export function dropStaleThread(): void {
  void inTurn(async () => {
    const watched = [...(thread?.watched ?? [])];
    if (watched.length > MOST_WATCHED || watched.some(([path, version]) => versionOf(path) !== version)) drop();
  });
}

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

function start(program: string): Thread {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  // The flag that keeps belay's worker small would hold for the thread too, and slow prettier down.
  process.getBuiltinModule('node:v8').setFlagsFromString('--max-semi-space-size=8');
  const worker = new Worker(programFile('prettier-thread.cjs'), { resourceLimits: { maxOldGenerationSizeMb: 1024 } });
  const started = { worker, program, watched: new Map<string, string>() };
  // A plugin may crash between two questions.
  for (const event of ['error', 'exit']) worker.on(event, () => thread === started && drop());
  watch(started, [join(program, 'package.json')]);
  return started;
}

function watch({ watched }: Thread, paths: string[]): void {
  for (const path of paths) if (!watched.has(path)) watched.set(path, versionOf(path));
}

function drop(): void {
  void thread?.worker.terminate();
  thread = undefined;
}

async function exchange(worker: Worker, question: Question): Promise<Answer> {
  const done = new AbortController();
  const next = (event: string) => once(worker, event, { signal: done.signal });
  try {
    worker.postMessage(question);
    return await Promise.race([
      next('message').then(([answer]): Answer => answer),
      next('exit').then((): Answer => ({ failure: 'Its thread ended.' })),
      setTimeout(TOOL_DEADLINE, undefined, { signal: done.signal }).then(() => Promise.reject(timedOut(TOOL_DEADLINE))),
    ]);
  } finally {
    done.abort();
    // An idle thread must not keep a one-shot process alive.
    worker.unref();
  }
}
