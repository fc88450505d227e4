import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repoAt } from '../../core/git/locate.ts';
import { readStored } from '../../core/system/files.ts';

export const LOCAL_CONFIG = '.claude/belay.local.toml';

/** Keeps one person's layer out of the auto-commits, without touching the .gitignore that the team shares. */
export function excludeLocalConfig(folder: string): void {
  const repo = repoAt(folder);
  const file = repo && join(repo.commonDir, 'info', 'exclude');
  if (!file || readStored(file)?.includes(LOCAL_CONFIG)) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `\n/${LOCAL_CONFIG}\n`);
}
