import { relative } from 'node:path';
import { Git } from '../../core/git/git.ts';
import { findUserFile, foldersToSearch } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { readHealth } from '../../core/saving/health.ts';
import { realPath, statOf } from '../../core/system/files.ts';
import { isInside } from '../../core/system/paths.ts';
import { joinLines } from '../../core/text/shape.ts';
import { count, DAY, durationOf, SECOND } from '../../core/text/units.ts';
import { cached } from './cache.ts';
import { GIT_DEADLINE, type Standing } from './standing.ts';

export interface Age {
  changed: number;
  commitsSince?: number;
  /** Turns whose work went to a snapshot. */
  snapshotsSince?: number;
}

export const STALE = { after: 7 * DAY, saves: 5 };

export function findStateFile(workspace: Workspace, folder: string): string | undefined {
  return findUserFile(workspace, foldersToSearch(workspace, folder), [workspace.config.context.state]);
}

export async function ageOf(workspace: Workspace, path: string, standing?: Standing): Promise<Age> {
  const age = await ageInCommits(workspace, realPath(path), statOf(path)?.mtimeMs ?? 0, standing);
  const { snapshotTurns = [] } = readHealth(workspace);
  return { ...age, snapshotsSince: snapshotTurns.filter((began) => began > age.changed).length };
}

export function savesSince({ commitsSince = 0, snapshotsSince = 0 }: Age): number {
  return commitsSince + snapshotsSince;
}

export function describeAge(age: Age, now: number): string {
  const { changed, commitsSince, snapshotsSince } = age;
  const saves = [
    commitsSince !== undefined && count(commitsSince, 'commit'),
    snapshotsSince ? count(snapshotsSince, 'snapshot') : undefined,
  ];
  const work = joinLines(saves, ' and ');
  const isStale = now - changed > STALE.after || savesSince(age) >= STALE.saves;
  return `changed ${durationOf(now - changed)} ago${work && `, ${work} since`}${isStale ? '; it may be stale, so check it against the code' : ''}`;
}

/** A clone or a checkout gives an old file a new date, so a committed file is as old as its last commit. */
async function ageInCommits(workspace: Workspace, path: string, modified: number, standing?: Standing): Promise<Age> {
  if (!standing?.commit) return { changed: modified };
  const { repo, commit, uncommitted } = standing;
  const name = relative(repo.root, path);
  const mayBeCommitted = isInside(path, repo.root) && !uncommitted.includes(name);
  const revList = (...args: string[]) =>
    new Git(workspace, repo).text(['rev-list', ...args], { timeoutMs: GIT_DEADLINE });
  return cached(workspace, repo, `age in ${repo.root}`, [path, modified, commit, mayBeCommitted], async () => {
    const lastChange = ['--timestamp', '--max-count=1', commit, '--', `:(literal)${name}`];
    const [seconds, hash] = (mayBeCommitted ? await revList(...lastChange) : '').trim().split(' ');
    const since = hash ? `^${hash}` : `--max-age=${Math.ceil(modified / SECOND)}`;
    const commits = hash === commit ? 0 : await revList('--count', since, commit, '--');
    return { changed: hash ? Math.min(modified, Number(seconds) * SECOND) : modified, commitsSince: Number(commits) };
  });
}
