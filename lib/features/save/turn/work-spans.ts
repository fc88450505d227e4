import { diffTrees, isAncestor } from '../../../core/git/trees.ts';
import { Session } from '../../../core/session/session.ts';
import type { Capture } from '../worktree/capture.ts';
import { carry } from '../worktree/carry.ts';
import { keepTrees } from '../worktree/snapshots.ts';
import type { Worktree } from '../worktree/worktree.ts';
import { foreignTest } from './foreign-changes.ts';
import { headMoves, reflogMark } from './head-moves.ts';
import type { Turn } from './turns.ts';

/** A stretch of a session's own work: the difference between two trees. */
export interface WorkSpan {
  at: number;
  project: string;
  dir: string;
  branch?: string;
  from: string;
  to: string;
}

export function workSpansOf(session: Session): WorkSpan[] {
  return session.record<WorkSpan>('workSpans').readLines();
}

/** `kept` are the trees that some commit holds already. The others get a ref, or git would collect them. */
export async function recordWorkSpans(
  worktree: Worktree,
  id: string,
  spans: WorkSpan[],
  kept: (string | undefined)[],
): Promise<void> {
  const { places, config } = worktree.workspace;
  const loose = [...new Set(spans.flatMap(({ from, to }) => [from, to]))].filter((tree) => !kept.includes(tree));
  if (config.commit.mode !== 'off') await keepTrees(worktree, loose, id);
  for (const span of spans) new Session(places, id).record('workSpans').append(span);
}

/** What the turn changed: not what came in by a pull, merge or checkout, nor what others did meanwhile. */
export async function spansWorked(
  worktree: Worktree,
  captured: Capture,
  turn: Turn | undefined,
  diedAt?: number,
): Promise<WorkSpan[]> {
  const { project, now } = worktree.workspace;
  const spans: WorkSpan[] = [];
  const add = async (start: string, to: string, branch?: string) => {
    const changes =
      start === captured.base && to === captured.tree ? captured.changes : await diffTrees(worktree, start, to);
    const isForeign = turn ? await foreignTest(worktree, turn, changes, diedAt) : () => false;
    // A held path stands in the captured tree as HEAD has it, which is no change by the agent.
    const foreign = changes.filter(
      (change) => (to === captured.tree && captured.held.has(change.path)) || isForeign(change),
    );
    if (foreign.length === changes.length) return;
    const from = await worktree.treeWith(
      start,
      foreign.map(({ after }) => after),
    );
    spans.push({ at: now(), project: project.root, dir: project.dir, branch, from, to });
  };
  let from = turn?.startTree ?? captured.base;
  const hasMoved = turn && (turn.base !== captured.base || turn.reflog !== reflogMark(worktree.repo));
  for (const move of hasMoved ? await headMoves(worktree, turn.base, turn.branch, turn.reflog) : []) {
    const to = await carry(worktree, move.from, move.to, from);
    if (move.own)
      await add(from, to, (await isAncestor(worktree, move.to, captured.base)) ? captured.branch : move.branch);
    from = to;
  }
  await add(from, captured.tree, captured.branch);
  return spans;
}
