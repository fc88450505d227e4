import { relative } from 'node:path';
import { readable } from '../git/raw-path.ts';
import { diffTrees, type Change } from '../git/trees.ts';
import { Session } from '../session/session.ts';
import { filesWritten } from '../session/turn.ts';
import { realPath } from '../system/files.ts';
import type { Capture } from './capture.ts';
import { carry } from './carry.ts';
import { headMoves } from './head-moves.ts';
import { keepTrees } from './snapshots.ts';
import { turnsInProject, type Turn } from './turns.ts';
import type { Worktree } from './worktree.ts';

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

/** What the turn changed: not what came in by a pull, merge or checkout, nor what another session wrote meanwhile. */
export async function stepsTaken(worktree: Worktree, captured: Capture, turn: Turn | undefined): Promise<Step[]> {
  const { project, now } = worktree.workspace;
  const steps: Step[] = [];
  const add = (from: string, to: string, branch?: string) =>
    steps.push({ at: now(), project: project.root, dir: project.dir, branch, from, to });
  let from = turn?.start ?? captured.base;
  for (const move of turn && turn.base !== captured.base ? await headMoves(worktree, turn.base, turn.branch) : []) {
    const to = await carry(worktree, move.from, move.to, from);
    if (move.own) add(from, to, move.branch);
    from = to;
  }

  if (turn && from !== captured.tree) {
    const notOurs = writtenByOthers(worktree, turn);
    // A held path stands in the captured tree as HEAD has it, which is no change by the agent.
    const isForeign = ({ path }: Change) => captured.held.has(path) || notOurs.has(readable(path));
    const changes = captured.held.size + notOurs.size > 0 ? await diffTrees(worktree, from, captured.tree) : [];
    from = await worktree.treeWith(
      from,
      changes.filter(isForeign).map(({ after }) => after),
    );
  }
  if (from !== captured.tree) add(from, captured.tree, captured.branch);
  return steps;
}

function writtenByOthers({ workspace }: Worktree, turn: Turn): Set<string> {
  const written = (id: string) =>
    [...filesWritten(new Session(workspace.places, id), turn.started)].map((path) =>
      relative(turn.dir, realPath(path)),
    );
  const others = turnsInProject(workspace).filter(({ session, dir }) => session !== turn.session && dir === turn.dir);
  const theirs = new Set(others.flatMap(({ session }) => written(session)));
  if (theirs.size > 0) for (const path of written(turn.session)) theirs.delete(path);
  return theirs;
}
