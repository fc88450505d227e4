import { stateObstacle } from '../../../core/git/obstacle.ts';
import { readable } from '../../../core/git/raw-path.ts';
import { isHeld, writeLedger, type Ledger } from '../../../core/ownership/ledger.ts';
import { turnsIn } from '../../../core/ownership/turns.ts';
import { ownFiles, type OwnFile } from '../../../core/ownership/uncommitted.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { endPause, pauseCommits, readPause } from '../../../core/saving/pause.ts';
import { isRunning } from '../../../core/session/life.ts';
import { withMutex } from '../locks/mutex.ts';
import { look, type Look } from '../turn/look.ts';
import { Worktree } from '../worktree/worktree.ts';

/** Pauses for what the person has staged, and for work that is not to be committed. */
export function stepBack(
  { workspace, repo }: Worktree,
  { captured, ledger }: Look,
  work: OwnFile[],
  order?: string,
): void {
  // What a merge stages is nobody's wish.
  const staged = stateObstacle(repo, captured) ? [] : [...ledger.staged].filter(([, { accepted }]) => !accepted);
  pauseCommits(
    workspace,
    'changes were staged by hand',
    staged.map(([path]) => path),
  );
  if (order)
    pauseCommits(
      workspace,
      order,
      work.map(({ path }) => path),
    );
}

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
