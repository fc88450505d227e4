import type { Workspace } from '../../../core/project/workspace.ts';
import { processTable } from '../../../core/system/processes.ts';
import { durationOf } from '../../../core/text/units.ts';
import { assertStale, locksIn } from './foreign-locks.ts';
import { Obstructed } from '../obstacle.ts';
import { Worktree } from '../worktree/worktree.ts';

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
