// lint-staged and pre-commit take unstaged changes out of the files while they run, and leave them out if cut short.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readable, type RawPath } from '../../../core/git/raw-path.ts';
import type { PathStatus } from '../../../core/git/status.ts';
import { treesOf, treeWith } from '../../../core/git/tree-with.ts';
import { diffTrees, mergeTrees, missingObjects } from '../../../core/git/trees.ts';
import { leaveNews } from '../../../core/state/news.ts';
import { isFile, readStored } from '../../../core/system/files.ts';
import { withTilde } from '../../../core/system/paths.ts';
import { replaceFile } from '../../../core/system/private-files.ts';
import type { RunResult } from '../../../core/system/run.ts';
import { listSome } from '../../../core/text/shape.ts';
import { capture } from './capture.ts';
import { checkOut } from './check-out.ts';
import { Worktree } from './worktree.ts';

interface Trees {
  staged: string;
  working: string;
}

/** Runs a commit whose hooks may do that. What must be put back is on record first, so that any later process can. */
export async function withPutBack(
  worktree: Worktree,
  { staged, working }: Trees,
  commit: () => Promise<RunResult>,
): Promise<RunResult> {
  if (staged === working) return commit();
  replaceFile(recordIn(worktree), `${staged} ${working}\n`, { flush: true });
  let result: RunResult | undefined;
  try {
    return (result = await commit());
  } finally {
    if (result?.exitCode === 0) rmSync(recordIn(worktree));
    else await finishPuttingBack(worktree);
  }
}

/** The caller holds the mutex, and the hook has ended. */
export async function finishPuttingBack(given: Worktree): Promise<void> {
  if (!isFile(recordIn(given))) return;
  using worktree = given.uncancellable();
  const trees = /^(\w+) (\w+)\n$/.exec(readStored(recordIn(worktree)) ?? '')?.slice(1) ?? [];
  const [staged, working] = trees;
  if (staged && working && (await missingObjects(worktree, trees)).length === 0)
    await putBack(worktree, { staged, working });
  rmSync(recordIn(worktree));
}

async function putBack(worktree: Worktree, { staged, working }: Trees): Promise<void> {
  const unstaged = await diffTrees(worktree, staged, working);
  const paths = new Set(unstaged.map(({ path }) => path));
  // Only these files are wanted, and any other may be one that is not to enter git.
  const others = async (all: PathStatus[]) =>
    new Map(
      all.filter(({ path }) => !paths.has(path)).map(({ path }) => [path, { name: path, reason: '', remedy: '' }]),
    );
  const left = await capture(worktree, { holdMore: others });
  const { from, to } = await treesOf(worktree, left.tree, unstaged);
  const { tree, conflicts } = await mergeTrees(worktree, from, to, left.tree);
  // What conflicts has been changed since, perhaps by the person.
  const mended = (await diffTrees(worktree, left.tree, tree)).filter(
    ({ path }) => !conflicts.includes(path) && !left.held.has(path),
  );
  await checkOut(
    worktree,
    left,
    await treeWith(
      worktree,
      left.tree,
      mended.map(({ after }) => after),
    ),
    'mending what a commit hook left',
  );

  const { places, project } = worktree.workspace;
  const tell = (names: RawPath[], what: string) =>
    names.length > 0 &&
    leaveNews(
      places,
      `A commit hook in ${withTilde(project.dir, places)} was cut short with changes to ${listSome(names.map(readable))} set aside. ${what}`,
    );
  tell(
    mended.map(({ path }) => path),
    'They are back.',
  );
  tell(conflicts, 'Those files have changed since, so look for the changes in: belay snapshots');
}

function recordIn({ folder }: Worktree): string {
  return join(folder, 'put-back');
}
