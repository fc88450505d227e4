import type { Workspace } from '../../../core/project/workspace.ts';
import { takeSnapshot } from '../worktree/snapshots.ts';
import { Worktree } from '../worktree/worktree.ts';

/** Keeps the commits of branches that are about to be deleted, which a reflog may not. */
export async function keepBranches(workspace: Workspace, names: string[]): Promise<void> {
  using worktree = new Worktree(workspace);
  for (const name of names) {
    const tip = await worktree.maybe(['rev-parse', '--quiet', '--verify', `refs/heads/${name}`]);
    if (tip) await takeSnapshot(worktree, { tree: tip, parent: tip, label: `${name} before it was deleted` });
  }
}
