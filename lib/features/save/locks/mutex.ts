import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lockSync } from 'proper-lockfile';
import { Problem, unless } from '../../../core/system/errors.ts';
import { waitUntil } from '../../../core/system/waiting.ts';
import { MINUTE, SECOND } from '../../../core/text/units.ts';
import { finishPuttingBack } from '../worktree/put-back.ts';
import type { Worktree } from '../worktree/worktree.ts';
import { recoverDeadLock } from './own-lock.ts';

/** Lets one belay at a time save a worktree. It spares them retries; safety rests on git's own locks. */
export async function withMutex<T>(worktree: Worktree, work: () => Promise<T>): Promise<T> {
  const lockfilePath = join(worktree.folder, 'mutex');
  const claim = worktree.temporary('claim');
  let release: (() => void) | undefined;
  const acquire = () => {
    worktree.system.signal.throwIfAborted();
    // The claim comes first, so a mutex that no live process claims has a dead owner.
    writeFileSync(claim, '');
    const options = { lockfilePath, realpath: false, stale: 10 * MINUTE, onCompromised: () => {} };
    release = unless(['ELOCKED'], () => lockSync(claim, options));
    if (release) return true;
    rmSync(claim);
    if (worktree.inUse('claim').length === 0) rmSync(lockfilePath, { recursive: true, force: true });
    return false;
  };
  const patience = 2 * worktree.workspace.config.commit.timeout_seconds * SECOND + MINUTE;
  if (!(await waitUntil(acquire, patience)))
    throw new Problem('Another belay process is stuck saving this repository.');
  try {
    await recoverDeadLock(worktree);
    await finishPuttingBack(worktree);
    worktree.sweep();
    return await work();
  } finally {
    unless(['ERELEASED', 'ENOTACQUIRED'], () => release?.());
    rmSync(claim, { force: true });
  }
}
