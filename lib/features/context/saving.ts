import type { Config } from '../../core/config/schema.ts';
import type { Repo } from '../../core/git/locate.ts';
import { chosenObstacle } from '../../core/git/obstacle.ts';
import type { Section } from './sections.ts';
import type { Standing } from './standing.ts';

/** What becomes of the agent's changes, so that an empty `git diff` does not confuse it. */
export function savingSection(config: Config['commit'], repo?: Repo, standing?: Standing): Section {
  return { title: 'Saving', body: describeSaving(config, repo, standing), rest: 'in belay status' };
}

function describeSaving(config: Config['commit'], repo?: Repo, standing?: Standing): string {
  if (!repo) return 'This is not a git repository, so belay saves nothing.';
  if (config.mode === 'off') return 'belay does not commit in this project.';
  const obstacle = chosenObstacle(config, standing?.branch) ?? standing?.obstacle;
  if (obstacle)
    return `Because ${obstacle.cause}, belay takes a snapshot at each Stop and does not commit, so your changes stay in git diff.`;
  if (!standing) return 'belay saves your changes at each Stop. If git diff is empty, see git log.';
  return 'belay commits your changes on this branch at each Stop, so git diff may be empty: see git log.';
}
