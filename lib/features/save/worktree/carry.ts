import { treeWith } from '../../../core/git/tree-with.ts';
import { diffTrees, mergeTrees } from '../../../core/git/trees.ts';
import type { Worktree } from './worktree.ts';

/** `onto` with what changed between `from` and `to`. Where the two conflict, `to` wins. */
export async function carry(worktree: Worktree, from: string, to: string, onto: string): Promise<string> {
  const { tree, conflicts } = await mergeTrees(worktree, from, to, onto);
  const changes = conflicts.length > 0 ? await diffTrees(worktree, tree, to) : [];
  return treeWith(
    worktree,
    tree,
    changes.filter(({ path }) => conflicts.includes(path)).map(({ after }) => after),
  );
}
