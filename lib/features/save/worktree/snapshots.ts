import { messageFor, parseAutoCommit, subjectAfter, subjectOf } from '../../../core/git/auto-commit.ts';
import type { Git } from '../../../core/git/git.ts';
import { commitPrivately, treeOf, type TreeChange } from '../../../core/git/trees.ts';
import type { Verification } from '../../../core/journal/entry.ts';
import { shortCommit } from '../../../core/text/shape.ts';
import { DAY, SECOND } from '../../../core/text/units.ts';

const SNAPSHOTS = 'refs/belay/snapshots';
/** Each ref is the tip of a series of checkpoints. */
export const CHECKPOINTS = 'refs/belay/checkpoints';
/** Keeps the trees that `belay diff` and `belay undo` need and that no other commit holds. */
export const TURNS = 'refs/belay/turns';

export interface Snapshot {
  /** A checkpoint may have none of its own. */
  ref?: string;
  commit: string;
  tree: string;
  parent?: string;
  at: number;
  subject: string;
  session?: string;
  verified?: string;
  /** HEAD at the time, where that is not its parent. */
  base?: string;
}

interface Shot {
  tree: string;
  parent?: string;
  label: string;
  changes?: TreeChange[];
  session?: string;
  verified?: Verification;
  base?: string;
}

/** A commit under refs/belay/. It takes no lock that anyone else wants, and touches no branch, index or file. */
export async function takeSnapshot(
  git: Git,
  { tree, parent, label, changes = [], session, verified, base }: Shot,
): Promise<string> {
  const [id, recent] = await Promise.all([treeOf(git, tree), listSnapshots(git, SNAPSHOTS, 5)]);
  const twin = recent.find((shot) => shot.tree === id && shot.parent === parent && git.system.now() - shot.at < DAY);
  const addsResult = verified !== undefined && verified !== 'not run' && verified !== twin?.verified;
  if (twin && !addsResult) return twin.commit;
  const subject = changes.length > 0 ? subjectAfter(`${label}: `, changes) : label;
  const commit = await commitPrivately(git, id, parent, messageFor(subject, { session, verified, base }));
  await keep(git, SNAPSHOTS, commit);
  return commit;
}

export async function keepTrees(git: Git, trees: string[], session: string): Promise<void> {
  let commit: string | undefined;
  for (const tree of trees) commit = await commitPrivately(git, tree, commit, `a turn of session ${session}\n`);
  if (commit) await keep(git, TURNS, commit);
}

/** The room on disk of what only belay's refs keep. */
export async function bytesKept(git: Git): Promise<number> {
  const others = ['--not', '--branches', '--remotes', '--tags'];
  return Number(await git.text(['rev-list', '--objects', '--disk-usage', '--glob=refs/belay', ...others]));
}

/** Newest first. */
export async function listSnapshots(git: Git, under = SNAPSHOTS, most = 0): Promise<Snapshot[]> {
  const format = '--format=%(refname) %(objectname) %(tree) %(committerdate:unix) %(parent)%0a%(contents)%00';
  const listing = await git.text(['for-each-ref', '--sort=-refname', `--count=${most}`, format, under]);
  return listing
    .split(/\0\n?/)
    .filter(Boolean)
    .map((record) => {
      const [ref = '', commit = '', tree = '', seconds, parent] = subjectOf(record).split(' ');
      const { subject, session, verified, base } = parseAutoCommit(record.slice(record.indexOf('\n') + 1));
      return {
        ref,
        commit,
        tree,
        parent: parent || undefined,
        at: Number(seconds) * SECOND,
        subject,
        session,
        verified,
        base,
      };
    });
}

// Each ref has a name of its own, so a lock that a killed git left is never in the way.
export async function keep(git: Git, under: string, commit: string): Promise<string> {
  const stamp = new Date(git.system.now()).toISOString().replace(/[-:.Z]/g, '');
  const ref = `${under}/${stamp}-${shortCommit(commit)}`;
  await git.bytes(['update-ref', ref, commit]);
  return ref;
}
