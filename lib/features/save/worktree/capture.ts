import { despiteFilters, outdateFiles } from '../../../core/git/broken-filters.ts';
import { gitFailure } from '../../../core/git/git.ts';
import { joinRecords, readable, type RawPath } from '../../../core/git/raw-path.ts';
import type { PathStatus } from '../../../core/git/status.ts';
import { ABSENT, diffIndex, diffTrees, emptyTree, setEntries, type TreeChange } from '../../../core/git/trees.ts';
import { globMatcher } from '../../../core/system/globs.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { holdByPath, holdBySize, type Held, type HeldPaths } from './hold-back.ts';
import { inspectContent } from './inspect-content.ts';
import { keyOf, recallRecorded, rememberRecorded } from './recorded.ts';
import { scan, type Scan, type ScanOptions } from './scan.ts';
import type { Worktree } from './worktree.ts';

/** Such a failure is no one file's. */
const FAULT_OF_DISK = /No space|quota|too large|Read-only|insufficient permission|nable to (write|create)/;

/** The working tree as `git add -A` would record it, less what is held back. `index` holds just that. */
export interface Capture extends Scan {
  /** HEAD, or the empty tree before the first commit. */
  base: string;
  /** Equal to `base` when nothing differs. */
  tree: string;
  changes: TreeChange[];
  held: HeldPaths;
  /** The files that have gained conflict markers. They are recorded, but must not reach the branch. */
  conflicted: Set<RawPath>;
}

export interface CaptureOptions extends ScanOptions {
  /** Names more paths to hold back, among those that would be recorded. */
  holdMore?: (paths: PathStatus[], base: string) => Promise<HeldPaths>;
  /** Whether this content is known to hold no new secret. */
  isScanned?: (change: TreeChange) => boolean;
  /** Called as soon as something is seen to differ, so that work for a commit can start alongside. */
  onChanges?: () => void;
}

/** Touches no file of the person's. */
export async function capture(worktree: Worktree, options: CaptureOptions = {}): Promise<Capture> {
  const scanned = await scan(worktree, options);
  if (scanned.paths.length > 0 && options.onChanges) setImmediate(options.onChanges);
  try {
    return await record(worktree, scanned, options);
  } catch {
    // A file that changes shape between the scan and the add fails the add. A lasting fault comes up again.
    return record(worktree, await scan(worktree), options);
  }
}

/** One line's worth for each held file or folder that a person should hear of. */
export function heldItems({ held, paths }: Capture): Held[] {
  const submodules = paths
    .filter(({ dirtyInside }) => dirtyInside)
    .map(({ path }): Held => ({
      name: readable(path),
      reason: 'a submodule with uncommitted changes',
      remedy: 'commit inside it',
    }));
  const byName = new Map([...held.values(), ...submodules].map((item) => [item.name, item]));
  return [...byName.values()].filter(({ quiet }) => !quiet);
}

async function record(worktree: Worktree, scanned: Scan, { holdMore, isScanned }: CaptureOptions): Promise<Capture> {
  const { index, paths } = scanned;
  const base = scanned.head ?? (await emptyTree(worktree));
  const held = await holdByPath(worktree, paths);
  for (const [path, hold] of (await holdMore?.(
    paths.filter(({ path }) => !held.has(path)),
    base,
  )) ?? [])
    held.set(path, hold);
  const unchanged = { ...scanned, base, tree: base, changes: [], held, conflicted: new Set<RawPath>() };
  const added = paths.filter((status) => status.unstaged && !held.has(status.path));
  if (added.length === 0 && !paths.some(({ staged }) => staged)) return unchanged;

  const present = added.filter(({ unstaged }) => unstaged === 'changed').map(({ path }) => path);
  const key = keyOf(worktree, scanned, held);
  const known = recallRecorded(worktree, key);
  // What counts as a secret may have changed, though the files have not.
  const again = known && (await inspect(worktree, known.changes, present, isScanned));
  if (again?.late.size === 0) return { ...unchanged, ...known, conflicted: again.conflicted };

  // Deletions go first and by force: one pass fails where a folder has become a link.
  await setEntries(worktree, index, [
    ...added
      .filter(({ unstaged }) => unstaged === 'deleted')
      .flatMap(({ committed }) => (committed ? { ...committed, mode: ABSENT } : [])),
    ...paths
      .filter(({ path, staged, unmerged }) => held.has(path) && (staged || unmerged))
      .flatMap(({ committed }) => committed ?? []),
  ]);
  const refused = await addFiles(worktree, index, present);
  for (const [path, hold] of refused) held.set(path, hold);
  await setEntries(
    worktree,
    index,
    paths.flatMap(({ path, committed }) => (refused.has(path) && committed) || []),
  );

  const writeTree = async () => String(await despiteFilters(worktree, ['write-tree'], { index })).trim();
  // In a large repository the tree takes as long to write as the changes to inspect.
  const [written, { changes, late, conflicted }] = await Promise.all([
    writeTree(),
    diffIndex(worktree, base, index).then((found) => inspect(worktree, found, present, isScanned)),
  ]);
  const withdrawn = changes.flatMap(({ path, before }) => (late.has(path) ? before : []));
  await setEntries(worktree, index, withdrawn);
  const tree = withdrawn.length > 0 ? await writeTree() : written;
  const kept = withdrawn.length > 0 ? await diffTrees(worktree, base, tree) : changes;
  if (kept.length > 0 && late.size + refused.size === 0) rememberRecorded(worktree, key, { index, tree, changes });
  return {
    ...unchanged,
    tree: kept.length > 0 ? tree : base,
    changes: kept,
    conflicted,
    held: new Map([...held, ...late]),
  };
}

/** Adds what git will take, and returns the rest. One file fails a whole run, so a run that fails is halved. */
async function addFiles(worktree: Worktree, index: string, paths: RawPath[], isRetry = false): Promise<HeldPaths> {
  const [first] = paths;
  if (first === undefined) return new Map();
  const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
  const result = await worktree.attempt(args, { index, input: joinRecords(paths), env: { LC_ALL: 'C' } });
  if (result.exitCode === 0) return new Map();
  if (result.timedOut || FAULT_OF_DISK.test(result.stderr)) throw gitFailure(args, result);
  if (!isRetry && (await outdateFiles(worktree, index))) return addFiles(worktree, index, paths, true);
  if (paths.length > 1) {
    const half = paths.length >> 1;
    return new Map([
      ...(await addFiles(worktree, index, paths.slice(0, half), true)),
      ...(await addFiles(worktree, index, paths.slice(half), true)),
    ]);
  }
  const words = oneLine(
    result.stderr
      .trim()
      .split('\n')
      .at(-1)
      ?.replace(/^\w+: /, '') ?? '',
    120,
  );
  return new Map([[first, { name: readable(first), reason: `git refuses it (${words})`, remedy: 'put that right' }]]);
}

/** The changes, and those of them that turn out to need holding back. */
async function inspect(
  worktree: Worktree,
  changes: TreeChange[],
  added: RawPath[],
  isScanned?: CaptureOptions['isScanned'],
) {
  // Size is checked again because a file may have grown since the scan.
  const isAllowed = globMatcher(worktree.workspace.config.commit.allow);
  const limited = added.filter((path) => !isAllowed(readable(path)));
  const grown = await holdBySize(worktree, limited);
  const readInFull = changes.filter((change) => !grown.has(change.path) && !isScanned?.(change));
  const { secrets, conflicted } = await inspectContent(worktree, readInFull);
  return { changes, late: new Map([...grown, ...secrets]), conflicted };
}
