import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAutoCommit } from '../../../core/git/auto-commit.ts';
import { Outdated } from '../../../core/git/obstacle.ts';
import { diffTrees, emptyTree, setEntries } from '../../../core/git/trees.ts';
import { hasCode } from '../../../core/system/errors.ts';
import { isFile, lstatOf, readStored } from '../../../core/system/files.ts';
import { isAlive, processIdOf, signalGroup, thisProcess } from '../../../core/system/process-id.ts';
import { processTable } from '../../../core/system/processes.ts';
import { waitUntil } from '../../../core/system/waiting.ts';
import type { Capture } from '../worktree/capture.ts';
import { linkOrCopy, type Worktree } from '../worktree/worktree.ts';
import { locksIn } from './foreign-locks.ts';
import { liveGits } from './live-gits.ts';

/** What belay writes into git's index.lock, so that the next run knows a dead one at once and can finish its work. */
const LOCK_TEXT = /^belay ([^ ]+) ([^ ]+) ([^ ]+)\n$/;

/**
 * Holds git's own lock on the index while `moveBranch` runs. However that ends, the index is then settled: untouched
 * if the branch is where it was, and else made to match it.
 */
export async function withIndexLock<T>(
  worktree: Worktree,
  captured: Capture,
  moveBranch: () => Promise<T>,
): Promise<T> {
  const draft = worktree.temporary('lock');
  writeFileSync(draft, `belay ${thisProcess()} ${captured.branch} ${captured.head ?? 'none'}\n`);
  try {
    linkOrCopy(draft, lockOf(worktree));
  } catch (error) {
    throw hasCode(error, 'EEXIST') ? new Outdated() : error;
  }
  try {
    if (worktree.indexVersion() !== captured.indexVersion) throw new Outdated();
    const result = await moveBranch();
    rmSync(lockOf(worktree), { force: true });
    return result;
  } catch (error) {
    using cleaner = worktree.uncancellable();
    await settle(cleaner, captured.head ?? 'none');
    throw error;
  }
}

/** Clears up after a belay that was killed while it held the lock. The caller holds the mutex. */
export async function recoverDeadLock(worktree: Worktree): Promise<void> {
  const lock = readOwnLock(worktree);
  if (!lock || isAlive(lock.owner)) return;
  const gits = await liveGits(processTable(worktree.system), worktree.repo);
  const orphans = gits.filter(({ startedBy }) => startedBy === lock.owner);
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    for (const { pid } of orphans) signalGroup(pid, signal);
    if (await waitUntil(() => orphans.every(({ pid }) => !processIdOf(pid)), 1000)) break;
  }
  // While our lock stood, nobody else could commit: younger locks with no git running are those of our dead child.
  if (gits.every(({ startedBy, place }) => startedBy || place === 'unknown')) {
    const since = lstatOf(lockOf(worktree))?.mtimeMs ?? Infinity;
    for (const { path, stats } of locksIn(worktree.repo, lock.branch)) {
      if (path !== lockOf(worktree) && stats.mtimeMs >= since) rmSync(path, { force: true });
    }
  }
  await settle(worktree, lock.head);
}

async function settle(worktree: Worktree, oldHead: string): Promise<void> {
  const head = await worktree.maybe(['rev-parse', '-q', '--verify', 'HEAD']);
  if (head && head !== oldHead && isAutoCommit(await worktree.text(['cat-file', 'commit', head]))) {
    // Left as it was, the index would undo the commits. Only what they changed is brought up to date.
    const index = worktree.copyOfIndex();
    const from = oldHead === 'none' ? await emptyTree(worktree) : oldHead;
    await setEntries(
      worktree,
      index,
      (await diffTrees(worktree, from, head)).map(({ after }) => after),
    );
    if (isFile(index)) worktree.adoptIndex(index);
  }
  rmSync(lockOf(worktree), { force: true });
}

function readOwnLock(worktree: Worktree) {
  const size = lstatOf(lockOf(worktree))?.size ?? 0;
  const [, owner, branch, head] = (size > 0 && size < 1000 && LOCK_TEXT.exec(readStored(lockOf(worktree)) ?? '')) || [];
  return owner && head ? { owner, branch, head } : undefined;
}

function lockOf({ repo }: Worktree): string {
  return join(repo.gitDir, 'index.lock');
}
