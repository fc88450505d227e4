import { isDeepStrictEqual } from 'node:util';
import type { RawPath } from '../../../core/git/raw-path.ts';
import { treesOf } from '../../../core/git/tree-with.ts';
import type { Entry, TreeChange } from '../../../core/git/trees.ts';
import { changeFor, isHeld, versionIn, type Edit, type Ledger, type Version } from '../../../core/ownership/ledger.ts';
import type { WorkSpan } from '../../../core/ownership/spans.ts';
import type { Turn } from '../../../core/ownership/turns.ts';
import { Session } from '../../../core/session/session.ts';
import { unfitToKeep } from '../worktree/inspect-content.ts';
import { keepTrees } from '../worktree/snapshots.ts';
import { Worktree } from '../worktree/worktree.ts';

/** A commit that was just made, whose trees can serve a span with the same changes. */
export interface Committed {
  from: string;
  to: string;
  changes: TreeChange[];
}

const MOST_PATHS = 1000;

export function hasUnspannedWork({ edits }: Ledger, session: string): boolean {
  return [...edits.values()].some((all) => all.some((edit) => edit.owner === session && !edit.spanned));
}

/** Adds the session's new edits to its spans, for `diff` and `undo`. The caller holds the mutex, and writes the ledger. */
export async function recordWorkSpans(
  worktree: Worktree,
  ledger: Ledger,
  turn: Turn,
  committed?: Committed,
): Promise<void> {
  const { places, project, config, now } = worktree.workspace;
  const due = [...ledger.edits].flatMap(([path, edits]) =>
    dueAmong(edits, turn.session).map((edit) => ({ path, edit })),
  );
  const isBetweenTurns = ({ edit }: (typeof due)[number]) =>
    !edit.owner && (!turn.open || edit.moment.to < turn.started);
  for (const takesBack of [true, false]) {
    const edits = due.filter((each) => isBetweenTurns(each) === takesBack);
    for (const layer of inLayers(edits.map(({ path, edit }) => changeFor(ledger, path, edit.before, edit.after)))) {
      const trees =
        committed && isDeepStrictEqual(byPath(layer), byPath(committed.changes))
          ? committed
          : await treesFor(worktree, ledger, layer);
      if (!trees) continue;
      const { from, to } = trees;
      if (trees !== committed && config.commit.mode !== 'off') await keepTrees(worktree, [from, to], turn.session);
      const where = { at: now(), project: project.root, dir: project.dir, branch: ledger.branch };
      const paths = layer.map(({ path }) => path);
      const offBranch = paths.filter((path) => onlyRemoves(ledger, path, turn.session));
      new Session(places, turn.session).record<WorkSpan>('workSpans').append({
        ...where,
        from,
        to,
        turn: turn.started,
        takesBack: takesBack || turn.undoes,
        offBranch,
        paths: paths.slice(0, MOST_PATHS),
      });
    }
  }
  for (const { edit } of due) edit.spanned = true;
}

/**
 * Joins each file's changes where one starts from the last one's result, and drops those that cancel out. Where someone
 * else came between, the later change goes to the next layer.
 */
export function inLayers(changes: TreeChange[]): TreeChange[][] {
  const isSame = (a: Entry, b: Entry) => versionIn(a) === versionIn(b);
  const runs = new Map<RawPath, TreeChange[]>();
  for (const change of changes) {
    const earlier = runs.get(change.path) ?? [];
    const last = earlier.at(-1);
    // Starting again from the same version, as after a rewind, replaces what was done before.
    const joined = last &&
      (isSame(last.after, change.before) || isSame(last.before, change.before)) && { ...change, before: last.before };
    const all = joined ? earlier.with(-1, joined) : [...earlier, change];
    runs.set(
      change.path,
      all.filter(({ before, after }) => !isSame(before, after)),
    );
  }
  const layers: TreeChange[][] = [];
  for (const all of runs.values()) for (const [index, change] of all.entries()) (layers[index] ??= []).push(change);
  return layers;
}

/** The session's own, and others' that only go back and forth between its versions, as the client's /rewind does. */
function dueAmong(edits: Edit[], session: string): Edit[] {
  const versions = new Set<Version>();
  const due = edits.filter(({ owner, before, after, incoming, open, spanned }) => {
    if (owner === session) versions.add(before).add(after);
    const isEcho = !owner && !incoming && versions.has(before) && versions.has(after);
    return (owner === session || isEcho) && !open && !spanned;
  });
  // A file that is held back waits until it is let through.
  return isHeld(due.at(-1)?.after ?? '') ? [] : due;
}

function onlyRemoves({ edits }: Ledger, path: RawPath, session: string): boolean {
  const due = dueAmong(edits.get(path) ?? [], session);
  const last = due.at(-1);
  return last?.after === last?.head && !due.some(({ committed }) => committed);
}

/** A file is left out if its earlier version cannot be kept, since undo could only delete it. */
async function treesFor(worktree: Worktree, ledger: Ledger, layer: TreeChange[]) {
  const headOf = ({ path }: TreeChange) => ledger.edits.get(path)?.[0]?.head ?? '';
  const earlier = layer.map((change) => changeFor(ledger, change.path, headOf(change), versionIn(change.before)));
  const unfit = await unfitToKeep(
    worktree,
    earlier.filter(({ before, after }) => versionIn(before) !== versionIn(after)),
  );
  const kept = layer.filter(({ path, after }) => !unfit.has(path) && !isHeld(versionIn(after)));
  return kept.length > 0 ? treesOf(worktree, ledger.base, kept) : undefined;
}

function byPath(changes: TreeChange[]): Map<RawPath, TreeChange> {
  return new Map(changes.map((change) => [change.path, change]));
}
