import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gitEnv } from '../../core/git/environment.ts';
import type { Repo } from '../../core/git/locate.ts';
import { Problem, unless } from '../../core/system/errors.ts';
import { versionOf } from '../../core/system/files.ts';
import { readRecord, writeRecord } from '../../core/system/private-files.ts';
import type { System } from '../../core/system/system.ts';
import { shortHash } from '../../core/text/hash.ts';
import { GIT_DEADLINE } from './standing.ts';

/** What simple-git refuses to pass on unless it is told to. All of it is the person's own environment. */
const GUARDED = /^(GIT_|SSH_ASKPASS$|EDITOR$|VISUAL$|PAGER$|PREFIX$)/i;
const NEEDED = /^GIT_(AUTHOR_(NAME|EMAIL)|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;

/** Runs a git command that reads history. simple-git is loaded only when the cache has no answer. */
export async function readHistory(system: System, repo: Repo, args: string[]): Promise<string> {
  const { simpleGit } = await import('simple-git');
  const deadline = AbortSignal.timeout(GIT_DEADLINE);
  const env = Object.entries(gitEnv(system.env)).filter(([name]) => NEEDED.test(name) || !GUARDED.test(name));
  const git = simpleGit({
    baseDir: repo.root,
    abort: deadline,
    allowEnvironment: env.map(([name]) => name),
    // By itself it takes a killed git, or one that fails without a word, for a success.
    errors: (error, { exitCode }) => error ?? (exitCode === 0 ? undefined : Buffer.from(`git ${args[0]} failed.`)),
  });
  try {
    return await git.env(Object.fromEntries(env)).raw(args);
  } catch (error) {
    throw deadline.aborted ? new Problem(`git ${args[0]} timed out.`) : error;
  }
}

/** Keeps an answer about a repository on disk until `inputs` change, since a run of git costs as much as a hook. */
export async function cached<T>({ places }: System, question: string, inputs: unknown[], find: () => Promise<T>) {
  const path = join(places.state, 'history', `${shortHash(question)}.json`);
  const key = shortHash(JSON.stringify([question, inputs]));
  const kept = readRecord<{ key: string; answer: T }>(path);
  if (kept?.key === key) return kept.answer;
  const answer = await find();
  writeRecord(path, { key, answer });
  return answer;
}

/** Changes whenever a local branch is made, moved or deleted. */
export function versionOfBranches({ commonDir }: Repo): string[] {
  const heads = join(commonDir, 'refs', 'heads');
  const loose = unless(['ENOENT', 'ENOTDIR'], () => readdirSync(heads, { recursive: true, encoding: 'utf8' })) ?? [];
  const stores = ['packed-refs', 'reftable/tables.list', ...loose.map((name) => `refs/heads/${name}`)];
  return stores.map((name) => `${name} ${versionOf(join(commonDir, name))}`);
}
