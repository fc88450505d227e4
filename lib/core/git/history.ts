import type { SimpleGit } from 'simple-git';
import { debugTimer } from '../system/debug.ts';
import { messageOf, Problem } from '../system/errors.ts';
import type { System } from '../system/system.ts';
import { MINUTE } from '../text/units.ts';
import { gitEnv } from './environment.ts';
import type { Repo } from './locate.ts';

/** What simple-git refuses to pass on unless it is told to. All of it is the person's own environment. */
const GUARDED = /^(GIT_|SSH_ASKPASS$|EDITOR$|VISUAL$|PAGER$|PREFIX$)/i;
const NEEDED = /^GIT_(AUTHOR_(NAME|EMAIL)|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;

/**
 * Reads history through simple-git's typed calls. It is loaded on demand, and is not for the commit path: a git that
 * prints nothing costs it 50 ms more. `what` names the command in an error.
 */
export async function readHistory<T>(
  system: System,
  repo: Repo,
  what: string,
  read: (git: SimpleGit) => Promise<T>,
): Promise<T> {
  const { simpleGit } = await import('simple-git');
  const deadline = AbortSignal.timeout(MINUTE);
  const env = Object.entries(gitEnv(system.env)).filter(([name]) => NEEDED.test(name) || !GUARDED.test(name));
  const git = simpleGit({
    baseDir: repo.root,
    abort: deadline,
    allowEnvironment: env.map(([name]) => name),
    // By itself it takes a killed git, or one that fails without a word, for a success.
    errors: (error, { exitCode }) => error ?? (exitCode === 0 ? undefined : Buffer.from(`git ${what} failed.`)),
  });
  const finished = debugTimer(() => `child git ${what}`);
  try {
    return await read(git.env(Object.fromEntries(env)));
  } catch (error) {
    throw new Problem(deadline.aborted ? `git ${what} timed out.` : messageOf(error));
  } finally {
    finished();
  }
}

/** The commits that `args` select, each with the fields that `format` names by git's placeholders. */
export function readLog<Format extends Record<string, string>>(
  system: System,
  repo: Repo,
  format: Format,
  args: string[],
): Promise<readonly Format[]> {
  // simple-git's own separator is a letter that Catalan and Italian subjects have.
  const options = { format, splitter: '\x1F', '--no-show-signature': null, '--encoding': 'UTF-8' };
  const selected = Object.fromEntries(args.map((arg) => [arg, null]));
  return readHistory(system, repo, 'log', async (git) => (await git.log<Format>({ ...options, ...selected })).all);
}
