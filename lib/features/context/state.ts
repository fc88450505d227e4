import { relative } from 'node:path';
import { readHistory } from '../../core/git/history.ts';
import { findUserFile, foldersToSearch, readUserFile, shownPath } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { realPath, statOf } from '../../core/system/files.ts';
import { isInside } from '../../core/system/paths.ts';
import { count, DAY, durationOf, SECOND } from '../../core/text/units.ts';
import { cached } from './cache.ts';
import type { Section } from './sections.ts';
import { GIT_DEADLINE, type Standing } from './standing.ts';

interface Age {
  changed: number;
  commitsSince?: number;
}

const STALE = { after: 7 * DAY, commits: 5 };

export async function stateSection(
  workspace: Workspace,
  folder: string,
  standing: Promise<Standing | undefined>,
  report: (step: string, error: unknown) => void,
): Promise<Section | undefined> {
  const path = findUserFile(workspace, foldersToSearch(workspace, folder), [workspace.config.context.state]);
  if (!path) return undefined;
  const body = readUserFile(workspace, path).trim();
  const name = shownPath(workspace, path);
  const modified = statOf(path)?.mtimeMs ?? 0;
  const age = await ageOf(workspace, realPath(path), modified, await standing).catch((error: unknown) => {
    report(`the age of ${name}`, error);
    return { changed: modified };
  });
  return { title: `${name} (${describeAge(age, workspace.now())})`, body, rest: `in ${name}` };
}

function describeAge({ changed, commitsSince }: Age, now: number): string {
  const work = commitsSince === undefined ? '' : `, ${count(commitsSince, 'commit')} since`;
  const isStale = now - changed > STALE.after || (commitsSince ?? 0) >= STALE.commits;
  return `changed ${durationOf(now - changed)} ago${work}${isStale ? '; it may be stale, so check it against the code' : ''}`;
}

/** A clone or a checkout gives an old file a new date, so a committed file is as old as its last commit. */
async function ageOf(workspace: Workspace, path: string, modified: number, standing?: Standing): Promise<Age> {
  if (!standing?.commit) return { changed: modified };
  const { repo, commit, uncommitted } = standing;
  const name = relative(repo.root, path);
  const mayBeCommitted = isInside(path, repo.root) && !uncommitted.includes(name);
  const revList = (...args: string[]) =>
    readHistory(workspace, repo, 'rev-list', (git) => git.raw('rev-list', ...args), GIT_DEADLINE);
  return cached(workspace, repo, `age in ${repo.root}`, [path, modified, commit, mayBeCommitted], async () => {
    const lastChange = ['--timestamp', '--max-count=1', commit, '--', `:(literal)${name}`];
    const [seconds, hash] = (mayBeCommitted ? await revList(...lastChange) : '').trim().split(' ');
    const since = hash ? `^${hash}` : `--max-age=${Math.ceil(modified / SECOND)}`;
    const commits = hash === commit ? 0 : await revList('--count', since, commit, '--');
    return { changed: hash ? Math.min(modified, Number(seconds) * SECOND) : modified, commitsSince: Number(commits) };
  });
}
