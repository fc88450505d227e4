import { operationInProgress } from '../../core/git/operation.ts';
import type { Status } from '../../core/git/status.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { globMatcher } from '../../core/system/globs.ts';
import type { Capture } from './worktree/capture.ts';
import type { Obstacle } from './obstacle.ts';
import type { Worktree } from './worktree/worktree.ts';

export function chosenObstacle({ config }: Workspace, { branch }: Capture): Obstacle | undefined {
  const { mode, snapshot_on } = config.commit;
  if (mode === 'snapshot') return { kind: 'expected', cause: 'commit.mode is "snapshot"' };
  if (branch && globMatcher(snapshot_on)(branch))
    return { kind: 'expected', cause: `${branch} is in commit.snapshot_on` };
  return undefined;
}

export function stateObstacle({ repo }: Worktree, { branch, paths }: Status): Obstacle | undefined {
  const operation = operationInProgress(repo);
  if (operation) return { kind: 'lasting', cause: `a ${operation} is in progress. Finish or abort it` };
  if (paths.some(({ unmerged }) => unmerged))
    return { kind: 'lasting', cause: 'there are unmerged paths. Resolve them' };
  if (!branch) return { kind: 'lasting', cause: 'HEAD is detached. Switch to a branch' };
  return undefined;
}
