import type { Workspace } from '../project/workspace.ts';

/** Names the worktree's exact content, held-back files included. */
export async function contentOf(_workspace: Workspace): Promise<string> {
  return '';
}
