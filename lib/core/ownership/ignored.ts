import type { RawPath } from '../git/raw-path.ts';
import type { Workspace } from '../project/workspace.ts';
import { recordOf } from '../state/store.ts';

/** What no look at the worktree sees, as the turn began. */
interface Ignored {
  /** A folder ends in a slash. */
  paths: RawPath[];
  /** Tracked files whose changes git has been told not to see. */
  hidden?: RawPath[];
}

export function recordOfIgnored(workspace: Workspace) {
  return recordOf<Ignored>(workspace, 'ignored');
}
