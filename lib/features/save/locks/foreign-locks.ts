import { renameSync, type Stats } from 'node:fs';
import { join, relative } from 'node:path';
import type { Repo } from '../../../core/git/locate.ts';
import { Obstructed } from '../../../core/git/obstacle.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { CLOCK_SLACK_MS } from '../../../core/system/orphans.ts';
import { processTable, type ProcessTable } from '../../../core/system/processes.ts';
import { waitUntil } from '../../../core/system/waiting.ts';
import { durationOf, MINUTE, SECOND } from '../../../core/text/units.ts';
import { Worktree } from '../worktree/worktree.ts';
import { liveGits, MOVES_BRANCH } from './live-gits.ts';

/** Long enough for an editor's `git status` to finish. */
const MOMENT = SECOND;

export interface Lock {
  path: string;
  /** For people. */
  name: string;
  stats: Stats;
  /** Every worktree can take it. */
  shared: boolean;
}

/** The locks that stand in the way of a commit on this branch. */
export function locksIn(repo: Repo, branch: string | undefined): Lock[] {
  const own = ['index.lock', 'HEAD.lock', 'reftable/tables.list.lock'].map((name) => join(repo.gitDir, name));
  const shared = [`refs/heads/${branch}.lock`, 'reftable/tables.list.lock'].map((name) => join(repo.commonDir, name));
  return [...new Set([...own, ...shared])].flatMap((path) => {
    const stats = lstatOf(path);
    return stats ? { path, name: relative(repo.root, path), stats, shared: shared.includes(path) } : [];
  });
}

/** Makes sure that nobody else is at work on the branch. Returns a line for each stale lock that it moved aside. */
export async function makeWay(worktree: Worktree, branch: string | undefined) {
  const { repo, system } = worktree;
  const table = processTable(system);
  await waitUntil(() => locksIn(repo, branch).every((lock) => isOld(worktree, lock)), MOMENT);

  // A plain `git commit` that waits in an editor holds no lock at all.
  const busy = async () =>
    (await liveGits(table, repo)).find(({ command, place }) => place === 'here' && MOVES_BRANCH.test(command));
  if (!(await waitUntil(async () => !(await busy()), MOMENT / 8))) {
    throw new Obstructed('passing', `git ${(await busy())?.command ?? ''} is running in this repository`);
  }

  const cleared: string[] = [];
  for (const lock of locksIn(repo, branch)) {
    await assertStale(worktree, lock, table);
    const current = lstatOf(lock.path);
    if (current?.ino !== lock.stats.ino || current.mtimeMs !== lock.stats.mtimeMs) continue;
    renameSync(lock.path, join(worktree.folder, `stale-${lock.path.split('/').at(-1)}`));
    cleared.push(
      `Moved aside ${lock.name}, which was ${durationOf(system.now() - lock.stats.mtimeMs)} old and had no owner.`,
    );
  }
  return cleared;
}

export function isOld({ workspace }: Worktree, { stats }: Lock): boolean {
  return workspace.now() - stats.mtimeMs > workspace.config.commit.stale_lock_minutes * MINUTE;
}

/** A lock is stale only if it is old and no live process can own it. */
export async function assertStale(worktree: Worktree, lock: Lock, table: ProcessTable): Promise<void> {
  if (lock.stats.mtimeMs > worktree.system.now() + MINUTE) {
    throw new Obstructed('lasting', `${lock.name} is dated in the future. If no git is running, delete it`);
  }
  if (!isOld(worktree, lock)) throw new Obstructed('passing', `another program holds ${lock.name}`);
  const owned = await mayBeOwned(worktree.repo, lock, table).catch(() => undefined);
  if (owned === undefined) {
    throw new Obstructed(
      'lasting',
      `${lock.name} is old, but the process list cannot be read. If no git is running, delete it`,
    );
  }
  if (owned)
    throw new Obstructed(
      'lasting',
      `${lock.name} is old, but a running program may own it. Let that finish, or close it`,
    );
}

async function mayBeOwned(repo: Repo, lock: Lock, table: ProcessTable): Promise<boolean> {
  const [gits, started] = await Promise.all([liveGits(table, repo), table.startTimes()]);
  const isOwner = gits.some(({ pid, command, place }) => {
    if (place === 'sibling' && !lock.shared) return false;
    const wasRunning = started.has(pid) && (started.get(pid) ?? 0) <= lock.stats.mtimeMs + CLOCK_SLACK_MS;
    return wasRunning || (place !== 'unknown' && MOVES_BRANCH.test(command));
  });
  // An editor built on libgit2 is not named git, but keeps the lock open.
  return isOwner || table.hasOpen(lock.path);
}

/** The locks that have outlived any ordinary git command, each with its fix. It changes nothing. */
export async function stuckLocks(workspace: Workspace): Promise<{ text: string; fix: string }[]> {
  using worktree = new Worktree(workspace);
  const stuck = [];
  for (const lock of locksIn(worktree.repo, await worktree.maybe(['branch', '--show-current']))) {
    try {
      await assertStale(worktree, lock, processTable(workspace));
      const age = durationOf(workspace.now() - lock.stats.mtimeMs);
      stuck.push({
        text: `${lock.name} is ${age} old and has no owner.`,
        fix: 'Delete it. The next auto-commit would also move it aside.',
      });
    } catch (error) {
      if (!(error instanceof Obstructed)) throw error;
      if (error.obstacle.kind === 'lasting') stuck.push({ text: `${lock.name} is stuck.`, fix: `${error.message}.` });
    }
  }
  return stuck;
}
