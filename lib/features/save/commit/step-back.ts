import { stateObstacle } from '../../../core/git/obstacle.ts';
import { writeLedger } from '../../../core/ownership/ledger.ts';
import type { OwnFile } from '../../../core/ownership/uncommitted.ts';
import { endPause, pauseCommits, readPause } from '../../../core/saving/pause.ts';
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

/** Ends any pause, and accepts what is staged now. False when there was none. */
export async function resumeCommits(worktree: Worktree): Promise<boolean> {
  const { workspace } = worktree;
  return withMutex(worktree, async () => {
    const { ledger } = await look(worktree);
    const wasPaused =
      readPause(workspace) !== undefined || [...ledger.staged.values()].some(({ accepted }) => !accepted);
    for (const staged of ledger.staged.values()) staged.accepted = true;
    writeLedger(workspace, ledger);
    endPause(workspace);
    return wasPaused;
  });
}
