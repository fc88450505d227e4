import { readable } from '../../core/git/raw-path.ts';
import { isHeld, writeLedger, type Ledger } from '../../core/ownership/ledger.ts';
import { turnsIn } from '../../core/ownership/turns.ts';
import { ownFiles } from '../../core/ownership/uncommitted.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { endPause, readPause } from '../../core/saving/pause.ts';
import { isRunning } from '../../core/session/life.ts';
import { withMutex } from './locks/mutex.ts';
import { look } from './turn/look.ts';
import { Worktree } from './worktree/worktree.ts';

/** Ends any pause, and accepts what is staged now. `leftOver` is the uncommitted work of sessions that have ended. */
export async function resumeCommits(worktree: Worktree): Promise<{ wasPaused: boolean; leftOver: string[] }> {
  const { workspace } = worktree;
  return withMutex(worktree, async () => {
    const { ledger } = await look(worktree);
    const wasPaused =
      readPause(workspace) !== undefined || [...ledger.staged.values()].some(({ accepted }) => !accepted);
    for (const staged of ledger.staged.values()) staged.accepted = true;
    writeLedger(workspace, ledger);
    endPause(workspace);
    return { wasPaused, leftOver: leftByEndedSessions(workspace, ledger) };
  });
}

function leftByEndedSessions(workspace: Workspace, ledger: Ledger): string[] {
  const owners = new Set([...ledger.edits.values()].flat().flatMap(({ owner }) => owner ?? []));
  for (const turn of turnsIn(workspace, workspace.project.dir))
    if (isRunning(turn, workspace.now())) owners.delete(turn.session);
  const files = [...owners].flatMap((owner) => ownFiles(ledger, owner)).filter(({ after }) => !isHeld(after));
  return [...new Set(files.map(({ path }) => readable(path)))];
}
