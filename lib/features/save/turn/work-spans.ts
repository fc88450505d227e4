import { diffTrees, isAncestor } from '../../../core/git/trees.ts';
import { Session } from '../../../core/session/session.ts';
import type { Capture } from '../worktree/capture.ts';
import { carry } from '../worktree/carry.ts';
import { foreignTest } from './foreign-changes.ts';
import { headMoves, reflogMark } from './head-moves.ts';
import { keepTrees } from '../worktree/snapshots.ts';
import type { Turn } from './turns.ts';
import type { Worktree } from '../worktree/worktree.ts';

/** A stretch of a session's own work: the difference between two trees. */
export interface Step {
  at: number;
  project: string;
  dir: string;
  branch?: string;
  from: string;
  to: string;
}

export function stepsOf(session: Session): Step[] {
  return session.readAll<Step>('steps');
}

/** `kept` are the trees that some commit holds already. The others get a ref, or git would collect them. */
export async function recordSteps(
  worktree: Worktree,
  id: string,
  steps: Step[],
  kept: (string | undefined)[],
): Promise<void> {
  const { places, config } = worktree.workspace;
  const loose = [...new Set(steps.flatMap(({ from, to }) => [from, to]))].filter((tree) => !kept.includes(tree));
  if (config.commit.mode !== 'off') await keepTrees(worktree, loose, id);
  for (const step of steps) new Session(places, id).append('steps', step);
}

/** What the turn changed: not what came in by a pull, merge or checkout, nor what others did meanwhile. */
export async function stepsTaken(
  worktree: Worktree,
  captured: Capture,
  turn: Turn | undefined,
  diedAt?: number,
): Promise<Step[]> {
  const { project, now } = worktree.workspace;
  const steps: Step[] = [];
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
    steps.push({ at: now(), project: project.root, dir: project.dir, branch, from, to });
  };
  let from = turn?.start ?? captured.base;
  const hasMoved = turn && (turn.base !== captured.base || turn.reflog !== reflogMark(worktree.repo));
  for (const move of hasMoved ? await headMoves(worktree, turn.base, turn.branch, turn.reflog) : []) {
    const to = await carry(worktree, move.from, move.to, from);
    if (move.own)
      await add(from, to, (await isAncestor(worktree, move.to, captured.base)) ? captured.branch : move.branch);
    from = to;
  }
  await add(from, captured.tree, captured.branch);
  return steps;
}
