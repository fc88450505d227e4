import { Git } from '../git/git.ts';
import { repoAt, type Repo } from '../git/locate.ts';
import { chosenObstacle, stateObstacle, type Obstacle } from '../git/obstacle.ts';
import { readStatus, type Status } from '../git/status.ts';
import { neverApproved, type Workspace } from '../project/workspace.ts';
import { pauseObstacle, readPause } from './pause.ts';

/** Why a commit would not be tried here, whatever the work. Saving, the briefing, status and the report all ask this. */
export function standingObstacle(workspace: Workspace, repo: Repo, status: Status): Obstacle | undefined {
  const chosen = chosenObstacle(workspace.config.commit, status.branch);
  if (chosen) return chosen;
  // It may name branches that must not be committed on.
  const unapproved = neverApproved(workspace.places, workspace.project);
  if (unapproved)
    return {
      kind: 'paused',
      cause: `${unapproved} has never been approved`,
      remedy: 'Read it with "belay trust --dry-run"',
    };
  const pause = readPause(
    workspace,
    status.paths.map(({ path }) => path),
  );
  return stateObstacle(repo, status) ?? (pause && pauseObstacle(pause));
}

/** The pause in force in a worktree, for a caller that has not asked git yet. */
export async function pauseIn(workspace: Workspace): Promise<Obstacle | undefined> {
  const repo = repoAt(workspace.project.dir);
  const mayBePaused = readPause(workspace) ?? neverApproved(workspace.places, workspace.project);
  if (!repo || !mayBePaused || workspace.config.commit.mode === 'off') return undefined;
  const obstacle = standingObstacle(workspace, repo, await readStatus(new Git(workspace, repo), [], false, {}));
  return obstacle?.kind === 'paused' ? obstacle : undefined;
}
