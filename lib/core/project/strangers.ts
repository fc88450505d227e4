// Hooks run outside the client's sandbox, so nothing from the tree may run while HEAD holds a stranger's commit.
import { join } from 'node:path';
import { Git } from '../git/git.ts';
import { repoAt, type Repo } from '../git/locate.ts';
import type { HookContext } from '../hook/context.ts';
import type { Outcome } from '../hook/outcome.ts';
import { recordOf } from '../state/store.ts';
import { CANNOT_WRITE, unless } from '../system/errors.ts';
import { readStored, versionOf } from '../system/files.ts';
import { shortHash } from '../text/hash.ts';
import { shortCommit } from '../text/shape.ts';
import type { Workspace } from './workspace.ts';

/** What was there at `belay trust`. */
interface Trusted {
  tips: string[];
  /** Each as its name and a hash of its address. Whatever comes to their branches is the team's. */
  remotes: string[];
}

interface CheckedHead {
  /** Changes when the answer may. */
  stamp: string;
  stranger?: string;
  /** Earlier values of HEAD that held none. They outlast the reflog, and a remote's deleted branch. */
  cleared: string[];
}

const MOST_CLEARED = 20;
/** The reflog's words for making a commit, as opposed to moving to one. */
const MAKES_COMMIT =
  /^(commit\b|revert:|am:|cherry-pick: (?!fast-forward$)|[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\): |(merge|pull)\b.*: Merge made by )/;
const COPIES_COMMIT = /^(commit \(amend\)|commit \(belay.*\): squash$|cherry-pick:|(rebase|pull)\b[^:]*\))/;
const STASHES = /^(WIP on|On) /;
/** Pull requests that were fetched under a remote's name. They are not its branches. */
const FROM_FORKS = ['pr', 'pull', 'merge-requests', 'mr'];

/** Approves every commit that the repository has now, and what its present remotes will get. */
export async function trustCommits(workspace: Workspace): Promise<void> {
  const repo = repoAt(workspace.project.dir);
  if (!repo) return;
  const git = new Git(workspace, repo);
  const [tips, head, remotes] = await Promise.all([
    git.text(['rev-parse', '--branches', '--remotes', '--tags']),
    git.maybe(['rev-parse', '-q', '--verify', 'HEAD']),
    remotesOf(git),
  ]);
  const merging = readStored(join(repo.gitDir, 'MERGE_HEAD')) ?? '';
  trustedIn(workspace).write({ tips: [...new Set(`${tips} ${head ?? ''} ${merging}`.match(/\w+/g))], remotes });
}

/** For a project that was opted in by the personal configuration or an earlier belay: its first session stands for `belay trust`. */
export async function trustAtFirstSight(workspace: Workspace): Promise<void> {
  if (!trustedIn(workspace).exists()) await trustCommits(workspace);
}

/** The newest commit in HEAD that was not made in this clone, was not there at `belay trust`, and is on no branch of a remote that was. */
export async function strangerIn(workspace: Workspace): Promise<string | undefined> {
  const repo = repoAt(workspace.project.dir);
  if (!repo) return undefined;
  await trustAtFirstSight(workspace);
  const record = recordOf<CheckedHead>(workspace, 'checkedHead');
  const [last, stamp] = [record.read(), stampOf(workspace, repo)];
  if (last?.stamp === stamp && !last.stranger) return undefined;

  const git = new Git(workspace, repo);
  const [head, remotes] = await Promise.all([git.maybe(['rev-parse', '-q', '--verify', 'HEAD']), remotesOf(git)]);
  const trusted = trustedIn(workspace).read() ?? { tips: [], remotes: [] };
  const cleared = last?.cleared ?? [];
  const team = remotes.filter((remote) => trusted.remotes.includes(remote)).map((remote) => remote.split(' ')[0] ?? '');
  const stranger = head && (await findStranger(git, head, [...trusted.tips, ...cleared], team));
  const nowCleared = head && !stranger ? [...new Set([head, ...cleared])].slice(0, MOST_CLEARED) : cleared;
  unless(CANNOT_WRITE, () => record.write({ stamp, stranger, cleared: nowCleared }));
  return stranger;
}

export function describeStranger(commit: string): string {
  return `HEAD holds a commit from elsewhere (${shortCommit(commit)})`;
}

/** What a step that would run code from the tree answers instead, if it may not. The person is told once. */
export async function refuseStrangersCode(hook: HookContext, step: string): Promise<Outcome | undefined> {
  const commit = await strangerIn(hook);
  if (!commit) return undefined;
  const detail = `${describeStranger(commit)}, so no check, formatter or commit hook is run. Once you have read it, run: belay trust`;
  return {
    person: hook.session.isFirst(detail) ? `belay: ${detail}` : undefined,
    notes: [{ kind: 'skipped', step, detail }],
  };
}

async function findStranger(git: Git, head: string, known: string[], team: string[]): Promise<string | undefined> {
  const teams = team.flatMap((name) => [
    ...FROM_FORKS.map((folder) => `--exclude=${name}/${folder}/*`),
    `--remotes=${name}`,
  ]);
  const unknownIn = async (tips: string[]) => {
    const input = [...tips, ...known.map((tip) => `^${tip}`), ''].join('\n');
    const args = ['rev-list', '--no-commit-header', '--format=%H %at %ae', '--ignore-missing', '--stdin'];
    return pairsIn(await git.text([...args, '--not', ...teams], { input }));
  };
  const unknown = await unknownIn([head, 'MERGE_HEAD']);
  if (unknown.length === 0) return undefined;

  const reflog = pairsIn(await git.maybe(['log', '--walk-reflogs', '--all', '--no-show-signature', '--format=%H %gs']));
  const madeBy = (kind: RegExp) =>
    new Set(
      reflog.flatMap(([commit, action]) => {
        const onTheWay = /^commit \(belay ([\w ]+)\)/.exec(action)?.[1]?.split(' ') ?? [];
        return kind.test(action) ? [commit, ...onTheWay] : [];
      }),
    );
  const [made, copied] = [madeBy(MAKES_COMMIT), madeBy(COPIES_COMMIT)];
  const stranger = unknown.find(([commit]) => !made.has(commit));
  const copies = unknown.filter(([commit]) => copied.has(commit));
  if (stranger || copies.length === 0) return stranger?.[0];

  // A copy keeps its original's author and date, and is a stranger's if that is.
  const tips = (await git.text(['rev-parse', '--branches', '--remotes', '--tags'])).split('\n');
  const visited = reflog.filter(([, action]) => !STASHES.test(action)).map(([commit]) => commit);
  const around = await unknownIn([...new Set([...tips, ...visited, 'FETCH_HEAD'])].filter(Boolean));
  const foreign = new Set(around.filter(([commit]) => !made.has(commit)).map(([, author]) => author));
  return copies.find(([, author]) => foreign.has(author))?.[0];
}

function pairsIn(listing = ''): [commit: string, rest: string][] {
  return [...listing.matchAll(/^(\w+) (.*)$/gm)].map(([, commit = '', rest = '']) => [commit, rest]);
}

async function remotesOf(git: Git): Promise<string[]> {
  const listing = (await git.maybe(['config', '--get-regexp', '^remote\\..*\\.url$'])) ?? '';
  // An address may hold a token.
  return [...listing.matchAll(/^remote\.(.+)\.url (.*)$/gm)].map(([, name, url = '']) => `${name} ${shortHash(url)}`);
}

function stampOf(workspace: Workspace, { gitDir, commonDir }: Repo): string {
  const head = readStored(join(gitDir, 'HEAD')) ?? '';
  const shared = [head.replace('ref: ', '').trim(), 'packed-refs', 'reftable/tables.list'].map((name) =>
    join(commonDir, name),
  );
  const own = ['MERGE_HEAD', 'reftable/tables.list'].map((name) => join(gitDir, name));
  return [head, ...[...shared, ...own, trustedIn(workspace).path].map(versionOf)].join(' ');
}

function trustedIn(workspace: Workspace) {
  return recordOf<Trusted>(workspace, 'trustedCommits');
}
