import { stateObstacle } from '../../../core/git/obstacle.ts';
import type { OwnFile } from '../../../core/ownership/uncommitted.ts';
import { pauseCommits } from '../../../core/saving/pause.ts';
import type { Look } from '../turn/look.ts';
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
