// The stashes and branches that hold work which is nowhere else, and is not the session's own.
import { join } from 'node:path';
import { parseAutoCommit } from '../../../core/git/auto-commit.ts';
import { isKnown } from '../../../core/shell/types.ts';
import { isFile } from '../../../core/system/files.ts';
import { SECOND } from '../../../core/text/units.ts';
import type { Inquiry } from './at-stake.ts';
import { isCommit } from './working-tree.ts';

const MOST_CANDIDATES = 20;

/** Of the stash at one place in the list, or else of all. The first one found is enough. */
export function othersStashes(inquiry: Inquiry, place?: number): string[] {
  const stashes = inquiry.git('stash', 'list', '--format=%H');
  const lost = stashes.findIndex((commit, at) => at === (place ?? at) && holdsOthers(inquiry, commit));
  return lost < 0 ? [] : [`stash@{${lost}}`];
}

/** A name that is not known may be that of any branch. */
export function othersBranches(inquiry: Inquiry, names: string[]): string[] {
  const { git, scene } = inquiry;
  const branches = git('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads');
  const trunks = [...git('branch', '--show-current'), ...scene.config.guard.protected_branches];
  const going = branches.filter(
    (branch) => names.includes(branch) || (!names.every(isKnown) && !trunks.includes(branch)),
  );
  const staying = [...going.map((branch) => `--exclude=${branch}`), '--branches', '--remotes', '--tags'];
  const patterns = trunks.flatMap((trunk) => [
    ...(going.includes(trunk) ? [] : [`refs/heads/${trunk}`]),
    `refs/remotes/*/${trunk}`,
  ]);
  return going.filter((branch) => {
    const ref = `refs/heads/${branch}`;
    const only = git(
      'log',
      '-z',
      '--no-show-signature',
      '--no-merges',
      '--format=%at%n%B',
      ref,
      '--not',
      ...staying,
      '--',
    );
    if (only.every((commit) => isOwnCommit(inquiry, commit))) return false;
    return !git('for-each-ref', '--format=%(refname)', ...patterns).some((trunk) =>
      isSquashedInto(inquiry, ref, trunk),
    );
  });
}

function holdsOthers(inquiry: Inquiry, stash: string): boolean {
  const { git, repo, own } = inquiry;
  const diff = (...commits: string[]) => git('diff-tree', '-z', '-r', '--no-commit-id', '--root', ...commits);
  const records = [
    ...diff(`${stash}^1`, stash),
    ...diff(`${stash}^1`, `${stash}^2`),
    ...(isCommit(inquiry, `${stash}^3`) ? diff(`${stash}^3`) : []),
  ];
  return records.some((record, at) => {
    const [, mode, , id, change] = record.split(' ');
    const path = join(repo.root, records[at + 1] ?? '');
    if (at % 2 === 1 || change === 'D' || own.ownsVersion(repo.root, path, `${mode} ${id}`)) return false;
    const isApplied = isFile(path) && git('hash-object', '--', path)[0] === id;
    return !isApplied;
  });
}

/** By its author's time, which a rebase or a cherry-pick of someone else's commit keeps. */
function isOwnCommit({ own, scene }: Inquiry, commit: string): boolean {
  const { session, before } = parseAutoCommit(commit);
  if (before) return false;
  return session ? session === scene.session : own.committedAt(Number.parseInt(commit, 10) * SECOND);
}

/** At some point the trunk had each file that the branch changed just as the branch left it. */
function isSquashedInto({ git }: Inquiry, branch: string, trunk: string): boolean {
  const [fork] = git('merge-base', trunk, branch);
  const changedSince = (commit: string) => git('diff-tree', '-z', '-r', '--name-only', commit, branch);
  const changed = new Set(fork ? changedSince(fork) : []);
  const [first] = changed;
  if (!first) return false;
  const touching = git('rev-list', '--reverse', `${fork}..${trunk}`, '--', `:(top,literal)${first}`);
  return [trunk, ...touching.slice(0, MOST_CANDIDATES)].some(
    (commit) => !changedSince(commit).some((path) => changed.has(path)),
  );
}
