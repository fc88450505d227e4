import { appendFileSync } from 'node:fs';
import { processIdOf, type ProcessId } from '../system/process-id.ts';
import type { Env } from '../system/system.ts';
import { shellWord } from '../text/shape.ts';

export const CLIENT_NAME = 'Claude Code';
export const CLIENT_COMMAND = 'claude';

/** Whether a person sits at the session, as opposed to print mode. */
export function isAttended(env: Env): boolean {
  // Older clients say only how they were started.
  return env.CLAUDE_CODE_SESSION_ATTENDED
    ? env.CLAUDE_CODE_SESSION_ATTENDED !== '0'
    : env.CLAUDE_CODE_ENTRYPOINT !== 'sdk-cli';
}

export function clientProcess(env: Env): ProcessId | undefined {
  return processIdOf(Number(env.CLAUDE_PID));
}

/** Where the session started. After a `cd` or EnterWorktree it is not where the session is. */
export function startingFolder(env: Env): string | undefined {
  return env.CLAUDE_PROJECT_DIR || undefined;
}

/** Works at SessionStart only, and later hooks do not see the variable. */
export function exportToAgentShell(env: Env, name: string, value: string): void {
  if (env.CLAUDE_ENV_FILE) appendFileSync(env.CLAUDE_ENV_FILE, `export ${name}=${shellWord(value)}\n`);
}

/** Names this run of the session. hooks/launcher/run.sh builds the same name from the same variables. */
export function clientSessionKey(env: Env): string {
  return `${env.CLAUDE_PID}-${env.CLAUDE_CODE_SESSION_ID ?? ''}`.replaceAll('/', '_');
}

export function clientSessionId(env: Env): string {
  return clientSessionKey(env).replace(/^\d+-/, '');
}

/** False for an event that is sent by hand or by `belay doctor`. */
export function isClientSession(env: Env): boolean {
  return Boolean(env.CLAUDE_CODE_SESSION_ID && clientProcess(env));
}
