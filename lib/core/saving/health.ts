import type { Workspace } from '../project/workspace.ts';
import { readEach, recordOf } from '../state/store.ts';
import type { Places } from '../system/system.ts';

/** How saving has been going in one worktree. */
export interface Health {
  lastSave?: { at: number; kind: 'committed' | 'snapshot'; commit: string; session: string; cause?: string };
  /** Saves in a row that failed to reach the branch, for a cause that will not pass by itself. */
  failures?: { count: number; cause: string };
  /** When the latest turns began whose work went to a snapshot. */
  snapshotTurns?: number[];
  /** How the last session ended, if badly, until the next one has been told. */
  untold?: string;
}

const FAILURES_TO_ALARM = 3;
const MOST_TURNS = 100;

export function readHealth(workspace: Workspace): Health {
  return recordOf<Health>(workspace, 'health').read() ?? {};
}

export function updateHealth(workspace: Workspace, change: (health: Health) => Health): void {
  const before = readHealth(workspace);
  const after = { ...before, ...change(before) };
  if (JSON.stringify(after) !== JSON.stringify(before))
    recordOf(workspace, 'health').write({ ...after, dir: workspace.project.dir });
}

export function oneMoreFailure({ failures }: Health, cause: string): Health {
  return { failures: { count: (failures?.count ?? 0) + 1, cause } };
}

export function oneMoreSnapshot({ snapshotTurns = [] }: Health, turn: number): Health {
  return { snapshotTurns: [...new Set([...snapshotTurns, turn])].slice(-MOST_TURNS) };
}

export function alarmOf(workspace: Workspace): string | undefined {
  const { failures } = readHealth(workspace);
  if (!failures || failures.count < FAILURES_TO_ALARM) return undefined;
  return `The last ${failures.count} saves did not reach the branch, because ${failures.cause}.`;
}

/** The project's worktrees in which belay has saved. */
export function worktreesSaved(places: Places, root: string): string[] {
  return readEach<{ dir: string }>(places, 'health', { root }).map(({ dir }) => dir);
}
