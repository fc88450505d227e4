import type { Workspace } from '../project/workspace.ts';
import type { Outcome } from '../session/outcome.ts';

/** What a new session is told, in at most `room` characters. */
export async function brief(_workspace: Workspace, _cwd: string, _room: number): Promise<Outcome> {
  return {};
}
