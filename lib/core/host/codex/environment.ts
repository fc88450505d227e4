// Codex sets no variable for hooks. Those that are read here come from launcher.sh.
import { join, resolve } from 'node:path';
import { argumentsOf, processIdOf } from '../../system/process-id.ts';
import type { Env } from '../../system/system.ts';
import type { Environment } from '../client.ts';

export const environment: Environment = {
  variables: /^(BELAY_)?CODEX/,
  folder: (env, home) => resolve(env.CODEX_HOME || join(home, '.codex')),
  temp: (env) => resolve(env.TMPDIR || '/tmp', `belay-${process.getuid?.()}`),
  process: (env) => processIdOf(Number(env.BELAY_CODEX_PID)),
  // One process may serve several sessions, and they share its worker.
  run: (env) => env.BELAY_CODEX_PID && `${env.BELAY_CODEX_PID}-codex`,
  isAttended,
  startingFolder: (env) => env.BELAY_CODEX_DIR || undefined,
  agentSession: (env) => env.CODEX_SESSION_ID,
};

/** By pid, since the last events are handled after the process has gone. */
const attended = new Map<string | undefined, boolean>();

/** The transcript tells only how a session began, and a night may resume the day's. */
function isAttended({ BELAY_CODEX_PID: pid }: Env): boolean {
  const known = attended.get(pid) ?? !argumentsOf(Number(pid)).some((word) => word === 'exec' || word === 'e');
  attended.set(pid, known);
  return known;
}
