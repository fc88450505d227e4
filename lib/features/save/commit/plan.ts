import { messageFor } from '../../../core/git/auto-commit.ts';
import { diffTrees, mergeTrees, type TreeChange } from '../../../core/git/trees.ts';
import type { Verification } from '../../../core/journal/entry.ts';
import type { Turn } from '../turn/turns.ts';
import type { Capture } from '../worktree/capture.ts';
import type { Worktree } from '../worktree/worktree.ts';

/** One commit to make. The last of a series holds the captured tree. */
export interface Planned {
  tree: string;
  changes: TreeChange[];
  message: (changes: TreeChange[]) => string;
  /** One commit for the whole series, should the repository's hooks refuse this one. */
  instead?: Planned;
}

export interface Authorship {
  session: string;
  verified?: Verification;
  /** Goes before the summary in the subject. */
  label?: string;
}

/** HEAD with the changes that were there before the turn. It is the captured tree when the turn adds nothing. */
export async function earlierTree(worktree: Worktree, captured: Capture, turn: Turn | undefined): Promise<string> {
  const { base, tree, held } = captured;
  if (!turn || turn.personsTree === turn.base) return base;
  if (turn.unmerged?.length && turn.personsTree !== tree) {
    // Conflict markers must not be committed as the person's changes.
    const earlier = await worktree.treeWith(turn.personsTree, turn.unmerged);
    return earlierTree(worktree, captured, { ...turn, personsTree: earlier, unmerged: [] });
  }
  const stayed = turn.base === base && turn.branch === captured.branch;
  if (stayed && (turn.personsTree === tree || held.size === 0)) return turn.personsTree;

  const carried = await mergeTrees(worktree, turn.base, turn.personsTree, base);
  const differing = new Set(captured.changes.map(({ path }) => path));
  // Once HEAD has moved, an earlier change that is gone was committed or stashed, and must not come back here.
  const counts = ({ path }: TreeChange) =>
    !held.has(path) && (stayed || (differing.has(path) && !carried.conflicts.includes(path)));
  return worktree.treeWith(
    base,
    (await diffTrees(worktree, base, carried.tree)).filter(counts).map(({ after }) => after),
  );
}

export async function planCommits(
  worktree: Worktree,
  captured: Capture,
  earlier: string,
  by: Authorship,
): Promise<Planned[]> {
  const { base, tree } = captured;
  const { prefix } = worktree.workspace.config.commit;
  const trailers = { session: by.session, verified: by.verified };
  const work = {
    tree,
    message: (changes: TreeChange[]) => messageFor(`${prefix}${by.label ?? ''}`, changes, trailers),
  };
  if (earlier === base) return [{ ...work, changes: captured.changes }];

  const [before, after] = await Promise.all([diffTrees(worktree, base, earlier), diffTrees(worktree, earlier, tree)]);
  if (before.length === 0) return [{ ...work, changes: after }];
  const message = (changes: TreeChange[]) =>
    messageFor(`${prefix}before the agent's turn: `, changes, { before: by.session });
  const instead: Planned = {
    tree,
    changes: captured.changes,
    message: (changes) => messageFor(`${prefix}${by.label ?? ''}with earlier changes: `, changes, trailers),
  };
  return [
    { tree: earlier, changes: before, message, instead },
    { ...work, changes: after },
  ];
}
