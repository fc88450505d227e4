import type { Config } from '../../core/config/schema.ts';
import type { Repo } from '../../core/git/locate.ts';
import { operationInProgress } from '../../core/git/operation.ts';
import { globMatcher } from '../../core/system/globs.ts';
import type { Section } from './sections.ts';
import type { Standing } from './standing.ts';

const SNAPSHOTS = 'takes a snapshot at each Stop and does not commit, so your changes stay in git diff.';

/** What becomes of the agent's changes, so that an empty `git diff` does not confuse it. */
export function savingSection(config: Config['commit'], repo?: Repo, standing?: Standing): Section {
  return { title: 'Saving', body: describeSaving(config, repo, standing), rest: 'in belay status' };
}

function describeSaving({ mode, snapshot_on }: Config['commit'], repo?: Repo, standing?: Standing): string {
  if (!repo) return 'This is not a git repository, so belay saves nothing.';
  if (mode === 'off') return 'belay does not commit in this project.';
  if (mode === 'snapshot') return `belay ${SNAPSHOTS}`;
  if (!standing) return 'belay saves your changes at each Stop. If git diff is empty, see git log.';
  if (operationInProgress(repo)) return `Until the operation in progress ends, belay ${SNAPSHOTS}`;
  if (standing.conflicts > 0) return `Until the conflicts are resolved, belay ${SNAPSHOTS}`;
  if (!standing.branch) return `On a detached HEAD, belay ${SNAPSHOTS}`;
  if (globMatcher(snapshot_on)(standing.branch)) return `On this branch, belay ${SNAPSHOTS}`;
  return 'belay commits your changes on this branch at each Stop, so git diff may be empty: see git log.';
}
