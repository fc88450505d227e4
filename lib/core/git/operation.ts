import { join } from 'node:path';
import { lstatOf } from '../system/files.ts';
import type { Repo } from './locate.ts';

/** What git leaves in a worktree's git folder while it waits. The first that exists names the operation. */
const MARKERS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'git am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
  BISECT_LOG: 'bisect',
};

export function operationInProgress({ gitDir }: Repo): string | undefined {
  return Object.entries(MARKERS).find(([marker]) => lstatOf(join(gitDir, marker)))?.[1];
}
