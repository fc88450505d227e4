import { join } from 'node:path';
import { operationInProgress } from '../../../core/git/operation.ts';
import { readable } from '../../../core/git/raw-path.ts';
import { treesOf } from '../../../core/git/tree-with.ts';
import { diffTrees, treeOf, type TreeChange } from '../../../core/git/trees.ts';
import { versionIn } from '../../../core/ownership/ledger.ts';
import type { WorkSpan } from '../../../core/ownership/spans.ts';
import { forgetTurn, openTurn, updateTurn } from '../../../core/ownership/turns.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { Session, shortId } from '../../../core/session/session.ts';
import { noteUndoing } from '../../../core/session/undone.ts';
import { Problem } from '../../../core/system/errors.ts';
import { thisProcess } from '../../../core/system/process-id.ts';
import { mapLimited } from '../../../core/system/waiting.ts';
import { joinLines, listSome } from '../../../core/text/shape.ts';
import type { Stored } from '../commit/commit-or-snapshot.ts';
import { save } from '../save.ts';
import { reworking } from '../tool-calls.ts';
import { lookNow } from '../turn/look.ts';
import type { Capture } from '../worktree/capture.ts';
import { checkOut, planCheckOut } from '../worktree/check-out.ts';
import { Worktree } from '../worktree/worktree.ts';
import { restoreCopies, stillLost, whereCopiesAre, type Restored } from './restore-copies.ts';
import { netChanges, takeBack, type SessionWork } from './session-work.ts';

export interface UndoOptions {
  /** Only the last turn of which anything is left. */
  turn?: boolean;
  dryRun?: boolean;
}

export interface Undone {
  changes: TreeChange[];
  /** The session that the undo is saved as, which can be undone in turn. Absent after a dry run. */
  session?: string;
  stored?: Stored;
  copies?: string[];
  /** The files that git did not hold. */
  restored: Restored[];
}

type InGit = Omit<Undone, 'restored'>;

/** Takes a session's work back in the working tree, and saves that. Undefined when nothing is left of it. */
export async function undo(
  workspace: Workspace,
  { id, spans, kept }: Omit<SessionWork, 'last'>,
  { turn, dryRun }: UndoOptions,
): Promise<Undone | undefined> {
  const lastCopied = turn ? (stillLost(kept).at(-1)?.turn ?? 0) : 0;
  const withCopies = (error: unknown) => {
    const places = whereCopiesAre(kept, workspace.places);
    throw error instanceof Problem && places.length > 0 ? new Problem(joinLines([error.message, ...places])) : error;
  };
  const inGit =
    spans.length > 0
      ? await undoSpans(workspace, id, spans, { turn, dryRun }, lastCopied).catch(withCopies)
      : undefined;
  const due = kept.filter((file) => !turn || file.turn === (inGit?.turn ?? lastCopied));
  const restored = restoreCopies(workspace, id, due, dryRun);
  return inGit || restored.length > 0 ? { changes: [], ...inGit, restored } : undefined;
}

/** With `turn`, it leaves a turn alone that began before `since`. */
async function undoSpans(
  workspace: Workspace,
  id: string,
  spans: WorkSpan[],
  { turn, dryRun }: UndoOptions,
  since: number,
): Promise<(InGit & { turn?: number }) | undefined> {
  using worktree = new Worktree(workspace);
  const refuse = (why: string) => new Problem(`Cannot undo session ${shortId(id)}: ${why} Nothing was changed.`);
  const { captured } = await lookNow(worktree, { needed: () => true });
  const branch = spans.at(-1)?.branch;
  const operation = operationInProgress(worktree.repo) ?? (captured.paths.some(({ unmerged }) => unmerged) && 'merge');
  if (operation) throw refuse(`a ${operation} is in progress.`);
  if (branch !== captured.branch && spans.at(-1)?.dir === workspace.project.dir)
    throw refuse(
      `it worked on ${branch ?? 'a detached HEAD'}, and you are on ${captured.branch ?? 'a detached HEAD'}.`,
    );

  const last = turn ? await lastTurnLeft(worktree, id, spans, captured.tree) : undefined;
  if (turn && (!last || last.turn < since)) return undefined;
  const layers = last?.layers ?? (await netChanges(worktree, id, spans));
  const { tree, conflicts } = await takeBack(worktree, layers, captured.tree);
  if (conflicts.length > 0)
    throw refuse(
      `later edits to ${listSome(conflicts.map(readable))} conflict with it. See its work with "belay diff ${shortId(id)}".`,
    );
  const changes = await planCheckOut(worktree, captured, tree);
  if (changes.length === 0) return undefined;
  if (dryRun) return { changes, turn: last?.turn };
  const only = await onBranch(worktree, captured, layers, spans);
  const done = await carryOut(worktree, id, captured, { tree, changes, only });
  const dir = spans.at(-1)?.dir ?? workspace.project.dir;
  noteUndoing(new Session(workspace.places, id), { at: workspace.now(), by: done.session, dir, turn });
  return { ...done, turn: last?.turn };
}

/** The work taken back in HEAD, so that the person's uncommitted changes stay so. Undefined if that conflicts. */
async function onBranch(worktree: Worktree, { base }: Capture, layers: TreeChange[][], spans: WorkSpan[]) {
  const offBranch = new Set(spans.flatMap((span) => span.offBranch ?? []));
  const committed = layers.map((layer) => layer.filter(({ path }) => !offBranch.has(path)));
  const { tree, conflicts } = await takeBack(worktree, committed, base);
  return conflicts.length > 0 ? undefined : diffTrees(worktree, base, tree);
}

async function carryOut(
  worktree: Worktree,
  id: string,
  captured: Capture,
  { tree, changes, only }: { tree: string; changes: TreeChange[]; only?: TreeChange[] },
): Promise<InGit & { session: string }> {
  const { workspace, repo } = worktree;
  const session = new Session(workspace.places, crypto.randomUUID());
  openTurn(workspace, session);
  updateTurn(workspace, session.id, { undoes: true, client: thisProcess() });
  try {
    const files = changes.map(({ path }) => join(repo.root, readable(path)));
    const done = await reworking({ ...workspace, session }, files, () =>
      checkOut(worktree, captured, tree, `undoing ${shortId(id)}`),
    );
    const { stored } = await save(worktree, { session: session.id, label: `undo ${shortId(id)}: `, only });
    return { session: session.id, changes, stored, copies: done?.copies };
  } finally {
    forgetTurn(workspace, session.id);
  }
}

/** A turn is gone when each of its files is as it was before that turn or an earlier one. */
async function lastTurnLeft(worktree: Worktree, id: string, spans: WorkSpan[], tree: string) {
  const turnOf = ({ turn, at }: WorkSpan) => turn ?? at;
  const own = spans.filter(({ takesBack }) => !takesBack);
  const starts = [...new Set(own.map(turnOf))];
  const turns = starts.map((turn) => own.filter((span) => turnOf(span) === turn));
  const all = await mapLimited(turns, 1, (some) => netChanges(worktree, id, some));
  const present = await treeOf(worktree, tree);
  for (const [index, layers] of [...all.entries()].reverse()) {
    const { from, to } = await treesOf(worktree, present, layers.flat());
    const earlier = new Set(
      all
        .slice(0, index)
        .flat(2)
        .map(({ path, before }) => `${versionIn(before)} ${path}`),
    );
    const differing = await diffTrees(worktree, from, present);
    const isGone = to !== present && differing.every(({ path, after }) => earlier.has(`${versionIn(after)} ${path}`));
    if (!isGone && (await takeBack(worktree, layers, present)).tree !== present)
      return { layers, turn: starts[index] ?? 0 };
  }
  return undefined;
}
