import { gitFailure, type Git } from '../../../core/git/git.ts';
import { refusal } from '../../../core/git/obstacle.ts';
import { thisProcess } from '../../../core/system/process-id.ts';
import { OWNER_SETTING } from '../locks/live-gits.ts';

/** Options that mark a git which may take the repository's locks as this process's. */
export function asOurs(): string[] {
  return ['-c', `${OWNER_SETTING}=${thisProcess()}`];
}

/**
 * Undefined stands for a branch without commits. False when the branch is no longer at `from`, or is locked. `made` are
 * the new commits on the way to `to`, which the reflog then shows to have been made in this clone.
 */
export async function moveBranch(
  git: Git,
  branch: string | undefined,
  from: string | undefined,
  to: string | undefined,
  reason: string,
  made: string[] = [],
) {
  const ref = `refs/heads/${branch}`;
  const args = [
    ...asOurs(),
    'update-ref',
    '-m',
    `commit (${['belay', ...made.filter((id) => id !== to)].join(' ')}): ${reason}`,
    ...(to ? [ref, to] : ['-d', ref]),
    from ?? '',
  ];
  const result = await git.attempt(args, { env: { LC_ALL: 'C' } });
  if (result.exitCode === 0) return true;
  if (/File exists|but expected|already exists/.test(result.stderr)) return false;
  throw refusal(gitFailure(args, result).message);
}
