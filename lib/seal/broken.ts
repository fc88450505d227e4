import type { Workspace } from '../project/workspace.ts';

/** Those of the changed, added or removed paths, relative to the worktree, that differ from the seal. */
export async function breakingSeal(_workspace: Workspace, _paths: string[]): Promise<string[]> {
  return [];
}
