import { setEntries, type Entry } from '../../../core/git/trees.ts';
import { Worktree } from './worktree.ts';

/** Has git write the files, with its filters and line ends, into a temporary folder. */
export async function writeAside(worktree: Worktree, entries: Entry[]): Promise<{ root: string }> {
  const [index, root] = [worktree.temporary('index'), worktree.temporary('files')];
  if (entries.length === 0) return { root };
  await setEntries(worktree, index, entries);
  await worktree.bytes(['-c', 'core.sparseCheckout=false', 'checkout-index', '--all', `--prefix=${root}/`], { index });
  return { root };
}
