// Keeps snapshots and checkpoints from filling a repository. A commit on the branch is never limited by this.
import { readable, type RawPath } from '../../../core/git/raw-path.ts';
import { LARGE_FILE, type Ledger } from '../../../core/ownership/ledger.ts';
import { MEGABYTE, sizeOf } from '../../../core/text/units.ts';
import type { HeldPaths } from '../worktree/hold-back.ts';
import { bytesKept } from '../worktree/snapshots.ts';
import { Worktree } from '../worktree/worktree.ts';

/** Even at the limit, each look has this much room, so that source files are always saved. */
const LEAST_ROOM = MEGABYTE;

/** Admits the files with new content, smallest first, and holds back those that there is no room for. */
export async function holdForRoom(
  worktree: Worktree,
  ledger: Pick<Ledger, 'bytes'>,
  files: { path: RawPath; size: number }[],
  inBackground: boolean,
): Promise<HeldPaths> {
  const limit = worktree.workspace.config.commit.max_snapshots_mb * MEGABYTE;
  const isPutOff = (size: number) => inBackground && size > LARGE_FILE;
  const wanted = files.reduce((sum, { size }) => sum + (isPutOff(size) ? 0 : size), 0);
  // The tally only grows, while commits and pruning free room.
  if (wanted > Math.max(LEAST_ROOM, limit - ledger.bytes)) ledger.bytes = await bytesKept(worktree);
  let room = Math.max(LEAST_ROOM, limit - ledger.bytes);

  const held: HeldPaths = new Map();
  const hold = {
    reason: `snapshots are at their limit of ${sizeOf(limit)}`,
    remedy: 'commit it, ignore it, or raise commit.max_snapshots_mb',
    forRoom: true,
  };
  for (const { path, size } of files.toSorted((a, b) => a.size - b.size)) {
    if (isPutOff(size) || size > room) held.set(path, { ...hold, name: readable(path) });
    else [room, ledger.bytes] = [room - size, ledger.bytes + size];
  }
  return held;
}
