import type { Config } from '../config/schema.ts';
import type { Repo } from '../git/locate.ts';
import { operationInProgress } from '../git/operation.ts';
import { globMatcher } from '../system/globs.ts';
import type { Section } from './sections.ts';
import type { Status } from './status.ts';

const SNAPSHOTS = 'takes a snapshot at each Stop and does not commit, so your changes stay in git diff.';

/** What becomes of the agent's changes, so that an empty `git diff` does not confuse it. */
export function savingSection(config: Config['commit'], repo?: Repo, status?: Status): Section {
  return { title: 'Saving', body: describeSaving(config, repo, status), rest: 'in belay status' };
}

function describeSaving({ mode, snapshot_on }: Config['commit'], repo?: Repo, status?: Status): string {
  if (!repo) return 'This is not a git repository, so belay saves nothing.';
  if (mode === 'off') return 'belay does not commit in this project.';
  if (mode === 'snapshot') return `belay ${SNAPSHOTS}`;
  if (!status) return 'belay saves your changes at each Stop. If git diff is empty, see git log.';
  if (operationInProgress(repo)) return `Until the operation in progress ends, belay ${SNAPSHOTS}`;
  if (!status.branch) return `On a detached HEAD, belay ${SNAPSHOTS}`;
  if (snapshot_on.length > 0 && globMatcher(snapshot_on)(status.branch)) return `On this branch, belay ${SNAPSHOTS}`;
  return 'belay commits your changes on this branch at each Stop, so git diff may be empty: see git log.';
}
