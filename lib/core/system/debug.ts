import { joinLines, shellWord } from '../text/shape.ts';
import { latencyOf } from '../text/units.ts';

let log: ((line: string) => void) | undefined;

/** It holds for the whole process, so that steps need not pass it along. */
export function startDebugging(write: (line: string) => void): void {
  log = write;
}

/** Logs that something begins. Call what it returns when that has ended. */
export function debugTimer(describe: () => string): (result?: string) => void {
  if (!log) return () => {};
  const [what, started] = [describe(), performance.now()];
  log(`start ${what}`);
  return (result) => log?.(`end ${what}: ${joinLines([result, latencyOf(performance.now() - started)], ', ')}`);
}

export function debugChild(file: string, args: readonly string[]): (exitCode?: number | null) => void {
  const finished = debugTimer(() => `child ${[file, ...args].map(shellWord).join(' ')}`);
  return (exitCode) => finished(`exit ${exitCode ?? 'by a signal'}`);
}
