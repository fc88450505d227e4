import { run, type RunOptions, type RunResult } from './run.ts';
import type { System } from './system.ts';

export interface ShellResult extends RunResult {
  /** How it went wrong, in words that follow the command. */
  failure?: string;
}

/** Runs a command line from the configuration. Several can share one `deadline`, which is a time of day. */
export async function runInShell(
  system: System,
  command: string,
  { deadline, ...options }: Omit<RunOptions, 'timeoutMs'> & { deadline: number },
): Promise<ShellResult> {
  const timeoutMs = Math.max(1, deadline - system.now());
  const result = await run(system, '/bin/sh', ['-c', command], { ...options, timeoutMs });
  return { ...result, failure: failureOf(result) };
}

function failureOf({ exitCode, timedOut }: RunResult): string | undefined {
  if (timedOut) return 'timed out';
  if (exitCode === undefined) return 'was killed by a signal';
  return exitCode === 0 ? undefined : `failed with exit code ${exitCode}`;
}
