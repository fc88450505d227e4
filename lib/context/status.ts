import { Git } from '../git/git.ts';
import type { Repo } from '../git/locate.ts';
import type { System } from '../system/system.ts';
import { SECOND } from '../text/units.ts';

/** For each run of git, so that a slow repository costs its own lines and no more. */
export const GIT_DEADLINE = 3 * SECOND;

export interface Status {
  repo: Repo;
  /** Absent on a detached HEAD. */
  branch?: string;
  /** Absent before the first commit. */
  commit?: string;
  upstream?: { name: string; ahead: number; behind: number };
  uncommitted: string[];
}

/** The fields before the path, by the kind of entry: changed, unmerged, untracked. */
const FIELDS: Record<string, number> = { 1: 8, u: 10, '?': 1 };

/** Not simple-git's `status()`, which mangles odd names and rewrites the index. */
export async function readStatus(system: System, repo: Repo): Promise<Status> {
  const args = ['status', '--porcelain=v2', '--branch', '-z', '--no-renames', '--untracked-files=normal'];
  const entries = (await new Git(system, repo).text(args, { timeoutMs: GIT_DEADLINE })).split('\0');
  const header = (name: string) =>
    entries
      .find((entry) => entry.startsWith(`# branch.${name} `))
      ?.split(' ')
      .slice(2);
  const [[branch] = [], [commit] = [], [name] = [], distance] = ['head', 'oid', 'upstream', 'ab'].map(header);
  const [ahead = 0, behind = 0] = distance?.map((number) => Math.abs(Number(number))) ?? [];
  return {
    repo,
    branch: branch === '(detached)' ? undefined : branch,
    commit: commit === '(initial)' ? undefined : commit,
    upstream: name && distance ? { name, ahead, behind } : undefined,
    uncommitted: entries.flatMap((entry) => {
      const fields = FIELDS[entry.charAt(0)];
      return fields ? entry.split(' ').slice(fields).join(' ') : [];
    }),
  };
}
