// What the journal leaves to git. A repository that is gone or broken costs only these details.
import { Git } from '../../core/git/git.ts';
import { repoAt } from '../../core/git/locate.ts';
import { readable } from '../../core/git/raw-path.ts';
import { workSpansOf } from '../../core/ownership/spans.ts';
import { redact } from '../../core/secrets/redact.ts';
import { Session } from '../../core/session/session.ts';
import { statOf } from '../../core/system/files.ts';
import type { System } from '../../core/system/system.ts';
import { mapLimited } from '../../core/system/waiting.ts';
import { SECOND } from '../../core/text/units.ts';
import { slot } from './activity.ts';
import type { Story } from './story.ts';

export interface Logged {
  commit: string;
  /** Empty when git no longer has the commit. */
  subject: string;
  at: number;
  byAgent?: boolean;
}

const GIT = { timeoutMs: 10 * SECOND };
const LOG = ['log', '--no-show-signature', '--encoding=UTF-8', '--ignore-missing'];
const MOST_OWN_COMMITS = 200;

/** The subjects of belay's commits, by id. One run of git serves all sessions of a project. */
export async function subjectsOf(system: System, stories: Story[]): Promise<Map<string, Logged>> {
  const byProject = new Map<string, string[]>();
  for (const { project, commits } of stories)
    for (const { commit, dir = project } of commits)
      slot(byProject, statOf(dir) ? dir : project, () => []).push(commit);
  const listings = await mapLimited([...byProject], 4, ([dir, commits]) =>
    readSubjects(gitIn(system, dir), ['--no-walk', '--stdin'], `${commits.join('\n')}\n`),
  );
  return new Map(listings.flat().map((logged) => [logged.commit, logged]));
}

/** Oldest first. */
export async function ownCommitsOf(system: System, { ownCommits, project }: Story): Promise<Logged[]> {
  const listings = await mapLimited(ownCommits, 4, ({ from, to, dir }) =>
    readSubjects(gitIn(system, dir) ?? gitIn(system, project), ['--reverse', `-${MOST_OWN_COMMITS}`, to, `^${from}`]),
  );
  return listings.flat().map((logged) => ({ ...logged, byAgent: true }));
}

/** Whether each file that the session left in a snapshot has had a commit since. */
export async function isSnapshotCommitted(system: System, { session, project, snapshot }: Story): Promise<boolean> {
  const git = snapshot && (gitIn(system, snapshot.dir ?? project) ?? gitIn(system, project));
  if (!git) return false;
  const namesIn = async (...args: string[]) =>
    (await git.maybe([...LOG, '--format=', '--name-only', '--no-renames', '-z', ...args, '--'], GIT))
      ?.split('\0')
      .filter(Boolean) ?? [];
  const taken = await git.maybe([...LOG, '-1', '--format=%ct', snapshot.commit, '--'], GIT);
  if (!taken) return false;
  const [changed, committed] = await Promise.all([
    namesIn('-1', '--root', snapshot.commit),
    namesIn(`--max-age=${taken}`, '--branches', 'HEAD', `^${snapshot.commit}`),
  ]);
  // A snapshot also holds the person's changes.
  const own = new Set(
    workSpansOf(new Session(system.places, session)).flatMap(({ paths = [] }) => paths.map(readable)),
  );
  const [work, done] = [changed.filter((name) => own.size === 0 || own.has(name)), new Set(committed)];
  return work.length > 0 && work.every((name) => done.has(name));
}

async function readSubjects(git: Git | undefined, args: string[], input?: string): Promise<Logged[]> {
  const listing = await git?.maybe([...LOG, '--format=%H %ct %s', ...args, '--'], { ...GIT, input });
  return [...(listing ?? '').matchAll(/^(\w+) (\d+) (.*)$/gm)].map(([, commit = '', seconds, subject = '']) => ({
    commit,
    subject: redact(subject),
    at: Number(seconds) * SECOND,
  }));
}

function gitIn(system: System, dir: string): Git | undefined {
  const repo = repoAt(dir);
  return repo && new Git(system, repo);
}
