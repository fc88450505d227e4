import type { Repo } from '../../core/git/locate.ts';
import { chosenObstacle } from '../../core/git/obstacle.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { readHealth } from '../../core/saving/health.ts';
import { standingObstacle } from '../../core/saving/standing-obstacle.ts';
import { oneLine } from '../../core/text/shape.ts';
import type { Section } from './sections.ts';
import type { Standing } from './standing.ts';

const NAME_IT =
  'End a turn that changed files with the line "Commit: SUBJECT", in this repository\'s style, or with "Commit: none" to leave them uncommitted.';

/** What becomes of the agent's changes, so that an empty `git diff` does not confuse it. */
export function savingSection(workspace: Workspace, repo?: Repo, standing?: Standing): Section {
  return { title: 'Saving', body: describeSaving(workspace, repo, standing), rest: 'in belay status' };
}

function describeSaving(workspace: Workspace, repo?: Repo, standing?: Standing): string {
  const { mode, scope } = workspace.config.commit;
  if (!repo) return 'This is not a git repository, so belay saves nothing.';
  if (mode === 'off') return 'belay does not commit in this project.';
  const obstacle = standing
    ? standingObstacle(workspace, repo, standing.status)
    : chosenObstacle(workspace.config.commit);
  if (obstacle)
    return `Because ${obstacle.cause}, belay takes a snapshot at each Stop and does not commit, so your changes stay in git diff.`;
  const { failures } = readHealth(workspace);
  const what = scope === 'all' ? 'the working tree' : 'your changes';
  const saving = failures
    ? `belay tries to commit ${what} at each Stop, but its last try went to a snapshot, because ${oneLine(failures.cause, 300)}.`
    : `belay commits ${what} on this branch at each Stop, so git diff may be empty: see git log.`;
  return `${saving}\n${NAME_IT}`;
}
