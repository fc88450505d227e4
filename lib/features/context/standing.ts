import { Git } from '../../core/git/git.ts';
import { isOwnWorktree, type Repo } from '../../core/git/locate.ts';
import { readable } from '../../core/git/raw-path.ts';
import { readStatus, type Status } from '../../core/git/status.ts';
import type { System } from '../../core/system/system.ts';
import { SECOND } from '../../core/text/units.ts';

/** For each run of git, so that a slow repository costs its own lines and no more. */
export const GIT_DEADLINE = 3 * SECOND;

export interface Standing {
  repo: Repo;
  /** Absent on a detached HEAD. */
  branch?: string;
  /** Absent before the first commit. */
  commit?: string;
  /** "upstream origin/main (ahead 2, behind 1)" */
  upstream?: string;
  uncommitted: string[];
  conflicts: number;
  status: Status;
}

export async function readStanding(system: System, repo: Repo): Promise<Standing> {
  const git = new Git(system, repo);
  const status = await readStatus(git, [], false, { timeoutMs: GIT_DEADLINE });
  const { head, branch, upstream, paths } = status;
  return {
    repo,
    branch,
    commit: head,
    upstream: head && branch && upstream && (await describeUpstream(git, branch)),
    uncommitted: paths.map(({ path }) => readable(path)).filter((path) => !isOwnWorktree(repo, path)),
    conflicts: paths.filter(({ unmerged }) => unmerged).length,
    status,
  };
}

async function describeUpstream(git: Git, branch: string): Promise<string | undefined> {
  const args = ['for-each-ref', '--format=%(upstream:short)%00%(upstream:track,nobracket)', `refs/heads/${branch}`];
  const [name, distance] = (await git.text(args, { timeoutMs: GIT_DEADLINE, env: { LC_ALL: 'C' } })).split('\0');
  return name ? `upstream ${name} (${distance || 'level'})` : undefined;
}
