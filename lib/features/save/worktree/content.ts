import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { onDisk, readable } from '../../../core/git/raw-path.ts';
import { treeOf } from '../../../core/git/trees.ts';
import { lstatOf } from '../../../core/system/files.ts';
import type { Capture } from './capture.ts';
import { Worktree } from './worktree.ts';

/** Names the worktree's exact content, held-back files included. */
export async function contentIn(worktree: Worktree, captured: Capture): Promise<string> {
  // Without changes, a commit stands for its tree.
  const tree = captured.changes.length > 0 ? captured.tree : await treeOf(worktree, captured.tree);
  const hash = createHash('sha256').update(tree);
  for (const [path, { name, quiet }] of captured.held) {
    const file = onDisk(worktree.repo, path);
    // A held folder is dependencies or caches, which the checks themselves write to.
    if (quiet || name.endsWith('/') || !lstatOf(file)?.isFile()) continue;
    hash.update(`\0${path}\0`);
    await createReadStream(file)
      .forEach((chunk: Buffer) => void hash.update(chunk))
      .catch(() => hash.update('unreadable'));
  }
  for (const { path } of captured.paths.filter(({ dirtyInside }) => dirtyInside)) {
    hash.update(await worktree.bytes(['diff', '--submodule=diff', '--no-ext-diff', '--', readable(path)]));
  }
  return hash.digest('hex');
}
