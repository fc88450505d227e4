import type { Stats } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Env, Places } from '../system/system.ts';

/** The client's folder, in the home folder and in a project. */
export const CLIENT_FOLDER = '.claude';

const SETTINGS_FILES = ['settings.json', 'settings.local.json'].map((name) => `${CLIENT_FOLDER}/${name}`);

/** Where the client keeps the person's own configuration, and the one folder outside a project that its sandbox lets commands write to. */
export function clientPlaces(env: Env, home: string): Pick<Places, 'client' | 'settings' | 'plugin' | 'clientTemp'> {
  const client = resolve(env.CLAUDE_CONFIG_DIR || join(home, CLIENT_FOLDER));
  const temp = env.CLAUDE_CODE_TMPDIR || (process.platform !== 'darwin' && env.TMPDIR) || '/tmp';
  const clientTemp = resolve(temp, `claude-${process.getuid?.()}`);
  return { client, settings: join(client, 'settings.json'), plugin: join(client, 'skills', 'belay'), clientTemp };
}

/** `env` without what the client put there, and with its configuration in `folder`. */
export function withClientFolder(env: Env, folder: string): Env {
  const others = Object.entries(env).filter(([name]) => !name.startsWith('CLAUDE'));
  return { ...Object.fromEntries(others), CLAUDE_CONFIG_DIR: folder, CLAUDE_CODE_TMPDIR: folder };
}

export function projectSettings(project: string): string[] {
  return SETTINGS_FILES.map((file) => join(project, file));
}

export function isClientSettings(path: string): boolean {
  return SETTINGS_FILES.some((file) => path.endsWith(`/${file}`));
}

/** How the command of a hook in the settings names its project. */
export const PROJECT_VARIABLE = /\$\{?CLAUDE_PROJECT_DIR\}?/g;

const PERSONAL_OR_RUNTIME =
  /(^|\/)(CLAUDE\.local\.md$|\.claude\/([^/]*\.(local\.\w+|lock)$|scheduled_tasks\.json$|(worktrees|agent-memory-local|checkpoints|\.cc-writes)\/))/;

/** Whether a path in a project is one person's own, or something that the client keeps there while it runs. */
export function isClientsOwn(path: string): boolean {
  return PERSONAL_OR_RUNTIME.test(path);
}

/** The client's sandbox puts empty read-only files in a project while a command runs. */
export function isPlaceholder(stats: Stats | undefined): boolean {
  return stats?.isFile() === true && stats.size === 0 && (stats.mode & 0o222) === 0;
}
