import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readStatus, type Status } from '../../../core/git/status.ts';
import { isFile, listFolder, statOf, versionOf } from '../../../core/system/files.ts';
import { fingerprintOf, type Worktree } from './worktree.ts';

/** About 3,000 files. Below that, git's cache of untracked files saves less than it costs. */
const LARGE_INDEX = 250_000;
const UNTRACKED_CACHE = ['core.untrackedCache=true', 'status.showUntrackedFiles=all'];

export interface Scan extends Status {
  /** A temporary index with the person's entries. */
  index: string;
  indexVersion: string;
}

export interface ScanOptions {
  /** Whether to store the refreshed index for later scans. Writing it takes time, so a Stop leaves it to the next prompt. */
  keepRefreshed?: boolean;
}

/**
 * Asks git what differs, using a copy of the person's index. git refreshes that copy as it goes: it notes which touched
 * files are unchanged, and which folders hold nothing new. The next scan starts from the refreshed copy and is faster,
 * for as long as the person's index stays the same.
 */
export async function scan(worktree: Worktree, { keepRefreshed = true }: ScanOptions = {}): Promise<Scan> {
  const indexVersion = worktree.indexVersion();
  // git reads a torn index without complaint, so the name says what the file held when it was stored.
  const nameFor = (path: string) => `refreshed-${indexVersion}-${fingerprintOf(path)}`;
  const stored = () => listFolder(worktree.folder).filter((name) => name.startsWith('refreshed-'));
  const whole = stored().find((name) => name === nameFor(join(worktree.folder, name)));
  const refreshed = whole && worktree.copyOfIndex(join(worktree.folder, whole));
  const index = refreshed && isFile(refreshed) ? refreshed : worktree.copyOfIndex();
  if (worktree.indexVersion() !== indexVersion) return scan(worktree, { keepRefreshed });

  const before = versionOf(index);
  const submodules = isFile(join(worktree.repo.root, '.gitmodules'));
  const config = (statOf(index)?.size ?? 0) > LARGE_INDEX ? UNTRACKED_CACHE : [];
  // With submodules, optional locks would reach their real indexes.
  const env = { GIT_OPTIONAL_LOCKS: keepRefreshed && !submodules ? '1' : '0' };
  const status = await readStatus(worktree, config, submodules, { index, env });

  if (versionOf(index) !== before) {
    for (const name of stored()) rmSync(join(worktree.folder, name), { force: true });
    renameSync(worktree.copyOfIndex(index), join(worktree.folder, nameFor(index)));
  }
  return { ...status, index, indexVersion };
}
