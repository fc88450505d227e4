// When files changed, for those that belay has not seen made.
import { join } from 'node:path';
import { Git } from '../../../core/git/git.ts';
import { repoAt } from '../../../core/git/locate.ts';
import { uncommittedFiles } from '../../../core/git/status.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { statOf } from '../../../core/system/files.ts';
import { SECOND } from '../../../core/text/units.ts';
import { oncePerKey } from '../remember.ts';

const COMMITS_READ = 2000;
/** Files that are written this close together came from one checkout or copy. */
const TOGETHER_MS = 500;

interface Commit {
  id: string;
  time: number;
  /** Counts back from HEAD. */
  age: number;
}

export interface Dated {
  modified: number;
  tracked: boolean;
  /** The last commit that changed it, if it is as that commit left it. */
  commit?: Commit;
}

interface Log {
  /** Those that changed each file, newest first. */
  commits: Map<string, Commit[]>;
  uncommitted: Set<string>;
}

/** Starts git only when it is first asked. */
export class History {
  readonly #dir: string;
  readonly #git?: Git;
  readonly #blob = oncePerKey(async (name: string) => this.#git?.maybe(['cat-file', 'blob', name]));
  #log?: Promise<Log>;

  constructor(workspace: Workspace) {
    const repo = repoAt(workspace.project.dir);
    this.#dir = workspace.project.dir;
    this.#git = repo && new Git(workspace, repo);
  }

  modified(path: string): number {
    return statOf(join(this.#dir, path))?.mtimeMs ?? 0;
  }

  async dateOf(path: string): Promise<Dated> {
    const { commits, uncommitted } = await (this.#log ??= readLog(this.#git));
    const commit = uncommitted.has(path) ? undefined : commits.get(path)?.[0];
    return { modified: this.modified(path), tracked: commits.has(path), commit };
  }

  /** What git held of `path` when the other file was made. */
  async textAsOf({ commit, modified }: Dated, path: string): Promise<string | undefined> {
    const { commits } = await (this.#log ??= readLog(this.#git));
    // A file that was edited after the other was made may still have gone into the same commit.
    const shared = commit && this.modified(path) >= commit.time ? commit : undefined;
    const then = commits.get(path)?.find(({ age, time }) => (shared ? age >= shared.age : time + SECOND <= modified));
    return then && this.textAt(then.id, path);
  }

  textAt(commit: string, path: string): Promise<string | undefined> {
    return this.#blob(`${commit}:${path}`);
  }
}

/**
 * File times count for a source that was edited here. One that is newer than its own last commit got its time from a
 * checkout, so the order of commits counts instead.
 */
export function isOlder(exhibit: Dated, source: Dated): boolean {
  if (!source.tracked) return exhibit.modified + TOGETHER_MS < source.modified;
  if (!source.commit || source.modified < source.commit.time) return exhibit.modified < source.modified;
  if (exhibit.modified > source.modified + TOGETHER_MS) return false;
  return exhibit.commit ? exhibit.commit.age > source.commit.age : exhibit.modified < source.commit.time;
}

/** git cuts a commit's time to whole seconds. */
export function isCheckedOut({ modified, commit }: Dated): boolean {
  return commit !== undefined && modified >= commit.time + SECOND;
}

async function readLog(git: Git | undefined): Promise<Log> {
  const commits = new Map<string, Commit[]>();
  if (!git) return { commits, uncommitted: new Set() };
  const args = ['log', `-${COMMITS_READ}`, '--no-renames', '--name-only', '-z', '--format=%x01%H %ct'];
  const logged = git.maybe(args, { timeoutMs: 20 * SECOND });
  const [log = '', uncommitted] = await Promise.all([logged, uncommittedFiles(git)]);
  for (const [age, entry] of log.split('\x01').entries()) {
    const [header = '', ...files] = entry.replace('\0\n', '\0').split('\0');
    const [id = '', seconds] = header.split(' ');
    const commit = { id, time: Number(seconds) * SECOND, age };
    for (const path of files) if (!commits.get(path)?.push(commit)) commits.set(path, [commit]);
  }
  return { commits, uncommitted };
}
