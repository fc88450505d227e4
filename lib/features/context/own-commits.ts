import { join } from 'node:path';
import { parseAutoCommit } from '../../core/git/auto-commit.ts';
import { Git, gitFailure } from '../../core/git/git.ts';
import type { Repo } from '../../core/git/locate.ts';
import { versionOf } from '../../core/system/files.ts';
import type { System } from '../../core/system/system.ts';
import { oneLine } from '../../core/text/shape.ts';
import { dateOf, SECOND, startOfDay } from '../../core/text/units.ts';
import { cached, versionOfBranches } from './cache.ts';
import { GIT_DEADLINE } from './standing.ts';

export interface Commit {
  hash: string;
  /** When it was written. A rebase does not make old work recent. */
  at: number;
  subject: string;
  /** The session whose work an auto-commit holds. */
  session?: string;
  verified?: string;
  /** An auto-commit of changes that were there before a turn. */
  before?: boolean;
}

const MOST_COMMITS = 1000;
const FORMAT = ['%h', '%at', '%an', '%ae', '%s', '%(trailers:only)'].join('%x1F');

/** The user's commits on all local branches, newest first, from the eve of the last day on which there were any. */
export function ownCommits(system: System, repo: Repo): Promise<Commit[]> {
  const inputs = [versionOfBranches(repo), versionOfIdentity(system, repo)];
  return cached(system, repo, 'commits', inputs, async () => {
    const commits = await logOwnCommits(system, repo);
    const start = startOfDay(Math.min(commits[0]?.at ?? 0, system.now()), 1);
    return commits.filter(({ at }) => at >= start);
  });
}

async function logOwnCommits(system: System, repo: Repo): Promise<Commit[]> {
  const identity = await cached(system, repo, 'author', versionOfIdentity(system, repo), async () => {
    const result = await new Git(system, repo).attempt(['var', 'GIT_AUTHOR_IDENT'], { timeoutMs: GIT_DEADLINE });
    if (result.timedOut) throw gitFailure(['var'], result);
    return result.stdout.toString();
  });
  const [, name, email] = /^(.*) <(.*)>/.exec(identity) ?? [];
  if (email === undefined) return [];
  const selection = [
    '--branches',
    '--no-merges',
    '--no-mailmap',
    `--max-count=${MOST_COMMITS}`,
    // Without a bound, git would walk the whole history of a project that the user has only cloned.
    `--since=${dateOf(startOfDay(system.now(), 366))}`,
    '--fixed-strings',
    '--regexp-ignore-case',
    // The name finds what was committed under another address, such as a squash on the forge.
    `--author=${name} <`,
    `--author=<${email}>`,
    '--',
  ];
  // Not through simple-git, whose loading would add a tenth to a session's start.
  const args = ['log', '-z', '--no-show-signature', '--encoding=UTF-8', `--format=${FORMAT}`, ...selection];
  return (await new Git(system, repo).text(args, { timeoutMs: GIT_DEADLINE }))
    .split('\0')
    .map((record) => record.split('\x1F'))
    .filter(([, , author, address]) => author === name || address?.toLowerCase() === email.toLowerCase())
    .map(([hash = '', seconds, , , subject = '', trailers]) => {
      const { session, verified, before } = parseAutoCommit(`\n${trailers}`);
      return {
        hash,
        at: Number(seconds) * SECOND,
        subject: oneLine(subject, 120),
        session,
        verified,
        before: before !== undefined,
      };
    })
    .sort((a, b) => b.at - a.at);
}

function versionOfIdentity({ env, places }: System, { commonDir }: Repo): unknown[] {
  const files = [
    join(commonDir, 'config'),
    env.GIT_CONFIG_GLOBAL ?? join(places.home, '.gitconfig'),
    join(env.XDG_CONFIG_HOME ?? join(places.home, '.config'), 'git', 'config'),
  ];
  return [env.GIT_AUTHOR_NAME, env.GIT_AUTHOR_EMAIL, ...files.map(versionOf)];
}
