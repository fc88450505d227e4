import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readStatus, type Status } from '../../../core/git/status.ts';
import { isFile, listFolder, statOf, versionOf } from '../../../core/system/files.ts';
import type { Worktree } from './worktree.ts';

/** About 3,000 files. Below that, git's cache of untracked files saves less than it costs. */
const LARGE_INDEX = 250_000;
const UNTRACKED_CACHE = ['core.untrackedCache=true', 'status.showUntrackedFiles=all'];

export interface Scan extends Status {
  /** A temporary index with the person's entries. */
  index: string;
  indexVersion: string;
}

export interface ScanOptions {
  /** False spares writing the twin, for a caller that is waited for when a later scan is not. */
  learn?: boolean;
}

/**
 * Asks git what differs, without touching the person's index. What git learns on the way (that a touched file is
 * unchanged, which folders hold nothing new) is kept in a twin that serves until the person's index changes.
 */
export async function scan(worktree: Worktree, { learn = true }: ScanOptions = {}): Promise<Scan> {
  const indexVersion = worktree.indexVersion();
  const twin = join(worktree.folder, `refreshed-${indexVersion}`);
  const linkedTwin = worktree.copyOfIndex(twin);
  const index = isFile(linkedTwin) ? linkedTwin : worktree.copyOfIndex();
  if (worktree.indexVersion() !== indexVersion) return scan(worktree, { learn });

  const before = versionOf(index);
  const submodules = isFile(join(worktree.repo.root, '.gitmodules'));
  const config = (statOf(index)?.size ?? 0) > LARGE_INDEX ? UNTRACKED_CACHE : [];
  // With submodules, optional locks would reach their real indexes.
  const env = { GIT_OPTIONAL_LOCKS: learn && !submodules ? '1' : '0' };
  const status = await readStatus(worktree, config, submodules, { index, env });
  if (versionOf(index) !== before) {
    for (const name of listFolder(worktree.folder)) {
      if (name.startsWith('refreshed-')) rmSync(join(worktree.folder, name), { force: true });
    }
    renameSync(worktree.copyOfIndex(index), twin);
  }
  return { ...status, index, indexVersion };
}
