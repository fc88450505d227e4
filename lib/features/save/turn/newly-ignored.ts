import { joinRecords, onDisk, splitRecords } from '../../../core/git/raw-path.ts';
import { ABSENT, diffTrees } from '../../../core/git/trees.ts';
import { lstatOf } from '../../../core/system/files.ts';
import type { Capture } from '../worktree/capture.ts';
import type { Worktree } from '../worktree/worktree.ts';
import type { Turn } from './turns.ts';

/** The turn as if it had begun without the uncommitted files that git has since been told to ignore. */
export async function withoutIgnored(worktree: Worktree, turn: Turn, captured: Capture): Promise<Turn> {
  const seen = new Set(captured.paths.map(({ path }) => path));
  const unseen = (await diffTrees(worktree, turn.base, turn.startTree)).filter(
    ({ path, before }) => before.mode === ABSENT && !seen.has(path) && lstatOf(onDisk(worktree.repo, path)),
  );
  if (unseen.length === 0) return turn;
  // Without "./", a name that starts with a colon is read as a pathspec's magic.
  const input = joinRecords(unseen.map(({ path }) => `./${path}`));
  const ignored = new Set(splitRecords((await worktree.attempt(['check-ignore', '-z', '--stdin'], { input })).stdout));
  const removals = unseen.filter(({ path }) => ignored.has(`./${path}`)).map(({ before }) => before);
  const without = (tree: string) => worktree.treeWith(tree, removals);
  return { ...turn, startTree: await without(turn.startTree), personsTree: await without(turn.personsTree) };
}
