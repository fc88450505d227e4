import { parseAutoCommit } from '../../../core/git/auto-commit.ts';
import { readLog } from '../../../core/git/history.ts';
import { readable, splitRecords } from '../../../core/git/raw-path.ts';
import { treeWith } from '../../../core/git/tree-with.ts';
import { diffTrees, emptyTree, mergeTrees, type Entry } from '../../../core/git/trees.ts';
import { Problem } from '../../../core/system/errors.ts';
import { listSome, shellWord, shortCommit } from '../../../core/text/shape.ts';
import { SECOND } from '../../../core/text/units.ts';
import { lookNow } from '../turn/look.ts';
import { checkOut } from '../worktree/check-out.ts';
import { CHECKPOINTS, listSnapshots, type Snapshot } from '../worktree/snapshots.ts';
import type { Worktree } from '../worktree/worktree.ts';

/** By the start of its id, or by its ref. */
export async function findSnapshot(worktree: Worktree, name: string): Promise<Snapshot> {
  const all = [...(await listSnapshots(worktree)), ...(await listCheckpoints(worktree))];
  const matches = all.filter(({ commit, ref }) => commit.startsWith(name) || ref === name);
  const [snapshot] = matches;
  if (!snapshot || !name) throw new Problem(`There is no snapshot ${name}. See: belay snapshots`);
  if (matches.some(({ commit }) => commit !== snapshot.commit))
    throw new Problem(`${name} names several snapshots. Give more of the id.`);
  return snapshot;
}

/** Brings back what the snapshot changed, or else `paths` just as it has them. */
export async function restore(worktree: Worktree, snapshot: Snapshot, paths: string[]) {
  const { tree, commit } = snapshot;
  for (const path of paths) {
    const isThere = await worktree.maybe(['rev-parse', '-q', '--verify', `${tree}:${path === '.' ? '' : path}`]);
    if (!isThere) throw new Problem(`Snapshot ${shortCommit(commit)} has no ${path}. Nothing was changed.`);
  }
  const { captured } = await lookNow(worktree, { needed: () => true });
  const wanted =
    paths.length > 0
      ? (await diffTrees(worktree, captured.tree, tree, paths)).map(({ after }) => after)
      : await changedBy(worktree, snapshot, captured.base);
  const done = await checkOut(
    worktree,
    captured,
    await treeWith(worktree, captured.tree, wanted),
    `restoring ${shortCommit(commit)}`,
  );
  return done && { ...done, files: done.changes.map(({ path }) => readable(path)) };
}

/** The files that the snapshot changed, each with what people have committed to it since. */
async function changedBy(
  worktree: Worktree,
  { commit, tree, parent, base = parent }: Snapshot,
  head: string,
): Promise<Entry[]> {
  const changes = await diffTrees(worktree, parent ?? (await emptyTree(worktree)), tree);
  const byPeople = [
    'log',
    '--format=',
    '--name-only',
    '-z',
    '--no-renames',
    '--no-show-signature',
    '--invert-grep',
    '--grep=^Belay-',
  ];
  const touched = new Set(
    base && base !== head ? splitRecords((await worktree.attempt([...byPeople, `${base}..${head}`, '--'])).stdout) : [],
  );
  const overtaken = changes.filter(({ path }) => touched.has(path)).map(({ after }) => after);
  if (!base || overtaken.length === 0) return changes.map(({ after }) => after);

  const merged = await mergeTrees(worktree, base, await treeWith(worktree, base, overtaken), head);
  const [conflict] = merged.conflicts.map(readable);
  if (conflict) {
    const takeIt = `belay restore ${shortCommit(commit)} ${shellWord(conflict)}`;
    throw new Problem(
      `Later commits to ${listSome(merged.conflicts.map(readable))} conflict with that snapshot. Nothing was changed. To take a file as it has it: ${takeIt}`,
    );
  }
  const updated = new Map((await diffTrees(worktree, tree, merged.tree)).map(({ path, after }) => [path, after]));
  return changes.map(({ path, after }) => (touched.has(path) && updated.get(path)) || after);
}

/** Newest first. */
export async function listCheckpoints(worktree: Worktree): Promise<Snapshot[]> {
  const series = await listSnapshots(worktree, CHECKPOINTS);
  if (series.length === 0) return [];
  const format = { commit: '%H', tree: '%T', parent: '%P', seconds: '%ct', message: '%B' };
  const selection = [
    ...series.map(({ commit }) => commit),
    ...series.flatMap(({ base }) => (base ? `^${base}` : [])),
    '--',
  ];
  const log = await readLog(worktree.system, worktree.repo, format, ['--date-order', ...selection]);
  return log.map(({ commit, tree, parent, seconds, message }) => {
    const { subject, session, base } = parseAutoCommit(message);
    return { commit, tree, parent: parent || undefined, at: Number(seconds) * SECOND, subject, session, base };
  });
}
