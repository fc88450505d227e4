import { appendFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { processIdOf } from '../../system/process-id.ts';
import type { Env } from '../../system/system.ts';
import { shellWord } from '../../text/shape.ts';
import type { Environment } from '../client.ts';

export const environment: Environment = {
  variables: /^CLAUDE/,
  folder: (env, home) => resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude')),
  temp: (env) =>
    resolve(
      env.CLAUDE_CODE_TMPDIR || (process.platform !== 'darwin' && env.TMPDIR) || '/tmp',
      `claude-${process.getuid?.()}`,
    ),
  process: (env) => processIdOf(Number(env.CLAUDE_PID)),
  run: (env) => env.CLAUDE_CODE_SESSION_ID && `${env.CLAUDE_PID}-${env.CLAUDE_CODE_SESSION_ID}`.replaceAll('/', '_'),
  // Older clients say only how they were started.
  isAttended: (env) =>
    env.CLAUDE_CODE_SESSION_ATTENDED
      ? env.CLAUDE_CODE_SESSION_ATTENDED !== '0'
      : env.CLAUDE_CODE_ENTRYPOINT !== 'sdk-cli',
  startingFolder: (env) => env.CLAUDE_PROJECT_DIR || undefined,
  agentSession: (env) => env.CLAUDE_CODE_SESSION_ID,
  exportToAgent(env, name, value) {
    if (env.CLAUDE_ENV_FILE) appendFileSync(env.CLAUDE_ENV_FILE, `export ${name}=${shellWord(value)}\n`);
  },
};

/** The variables that move its folders, and belay's with them, into `folder`. */
export function movedTo(folder: string): Env {
  return { CLAUDE_CONFIG_DIR: folder, CLAUDE_CODE_TMPDIR: folder };
}
