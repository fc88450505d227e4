import { join } from 'node:path';
import { Git } from '../../../core/git/git.ts';
import { repoAt } from '../../../core/git/locate.ts';
import { uncommittedFiles } from '../../../core/git/status.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { statOf } from '../../../core/system/files.ts';
import { SECOND } from '../../../core/text/units.ts';

const COMMITS_READ = 2000;
/** Files that are written this close together came from one checkout. */
const TOGETHER_MS = 500;

export interface Dated {
  modified: number;
  /** The last commit that changed it, if it is as that commit left it. `age` counts commits back from HEAD. */
  commit?: { time: number; age: number };
}

export async function datesOf(workspace: Workspace, paths: string[]): Promise<Map<string, Dated>> {
  const commits = await lastCommits(workspace, paths);
  const modified = (path: string) => statOf(join(workspace.project.dir, path))?.mtimeMs ?? 0;
  return new Map(paths.map((path) => [path, { modified: modified(path), commit: commits.get(path) }]));
}

/**
 * File times count for a source that was edited here. One that is newer than its own last commit got its time from a
 * checkout, so the order of commits counts instead.
 */
export function isOlder(exhibit: Dated, source: Dated): boolean {
  if (!source.commit || source.modified < source.commit.time) return exhibit.modified < source.modified;
  if (exhibit.modified > source.modified + TOGETHER_MS) return false;
  return exhibit.commit ? exhibit.commit.age > source.commit.age : exhibit.modified < source.commit.time;
}

async function lastCommits(workspace: Workspace, paths: string[]): Promise<Map<string, Dated['commit']>> {
  const commits = new Map<string, Dated['commit']>();
  const repo = repoAt(workspace.project.dir);
  const asked = paths.filter((path) => !path.startsWith('../') && !path.includes('\n'));
  if (!repo || asked.length === 0) return commits;
  const git = new Git(workspace, repo);
  const args = ['log', `-${COMMITS_READ}`, '--stdin', '--no-renames', '--name-only', '-z', '--format=%x01%ct'];
  const input = ['--', ...asked, ''].join('\n');
  const options = { input, env: { GIT_LITERAL_PATHSPECS: '1' }, timeoutMs: 20 * SECOND };
  const [log = '', uncommitted] = await Promise.all([git.maybe(args, options), uncommittedFiles(git)]);
  for (const [age, entry] of log.split('\x01').entries()) {
    const [seconds, ...files] = entry.replace('\0\n', '\0').split('\0');
    for (const path of files.filter((file) => !commits.has(file) && !uncommitted.has(file))) {
      commits.set(path, { time: Number(seconds) * SECOND, age });
    }
  }
  return commits;
}
