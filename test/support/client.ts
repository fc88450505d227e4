import { join } from 'node:path';
import { runClaude } from './drive-claude.ts';
import { hasTool, TOOLS } from './sandbox.ts';

export { modelSaw, toolResults } from './drive-claude.ts';

export const hasClient = hasTool('claude');

/** Runs the real Claude Code client in a sandbox's project, against a scripted API on loopback. */
export function claude(project, turns, { args = [], env, ...options } = {}) {
  return runClaude({
    claudeBin: join(TOOLS, 'claude'),
    home: project.box.dir,
    cwd: project.dir,
    turns,
    env: { PATH: project.env.PATH, ...env },
    args: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Write,Edit,Read,Monitor,Agent', ...args],
    ...options,
  });
}

export const write = (project, name, content) => ({ tool: 'Write', input: { file_path: project.path(name), content } });
export const bash = (command) => ({ tool: 'Bash', input: { command } });
