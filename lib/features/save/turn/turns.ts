import type { Entry } from '../../../core/git/trees.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { isRunning } from '../../../core/session/life.ts';
import { readEach, recordOf } from '../../../core/state/store.ts';
import type { ProcessId } from '../../../core/system/process-id.ts';

/** Where a session stands in one worktree: as its turn began, or as its last save left it. */
export interface Turn {
  session: string;
  dir: string;
  client?: ProcessId;
  started: number;
  /** The agent is at work. */
  open: boolean;
  base: string;
  branch?: string;
  reflog?: number;
  /** The working tree as the turn began. */
  startTree: string;
  /** `startTree`, less this session's work that has so far reached only a snapshot. */
  personsTree: string;
  /** Files that were held back for a secret already. */
  secrets: string[];
  /** What was held back before this session touched it. No recorded tree shows that it is the person's. */
  heldBefore?: string[];
  /** The paths that had conflicts, as HEAD holds them. */
  unmerged?: Entry[];
  /** The commit that was being merged in. */
  merging?: string;
}

type StoredTurn = Omit<Turn, 'startTree' | 'personsTree'> & { start: string; earlier: string };

export function readTurn(workspace: Workspace, session: string): Turn | undefined {
  const stored = recordOfTurn(workspace, session).read();
  return stored && fromStored(stored);
}

export function storeTurn(workspace: Workspace, { startTree, personsTree, ...rest }: Turn): void {
  recordOfTurn(workspace, rest.session).write({ ...rest, start: startTree, earlier: personsTree });
}

/** The agent was sent back to work. */
export function reopenTurn(workspace: Workspace, session: string): void {
  const turn = readTurn(workspace, session);
  if (turn) storeTurn(workspace, { ...turn, open: true });
}

export function forgetTurn(workspace: Workspace, session: string): void {
  recordOfTurn(workspace, session).remove();
}

/** The turns of all sessions in all of the project's worktrees. */
export function turnsInProject(workspace: Workspace): Turn[] {
  return readEach<StoredTurn>(workspace.places, 'turn', { root: workspace.project.root }).map(fromStored);
}

export function othersAtWork(workspace: Workspace, session: string): Turn[] {
  return turnsInProject(workspace).filter(
    (turn) =>
      turn.session !== session && turn.dir === workspace.project.dir && turn.open && isRunning(turn, workspace.now()),
  );
}

function recordOfTurn(workspace: Workspace, session: string) {
  return recordOf<StoredTurn>(workspace, 'turn', { session });
}

function fromStored({ start, earlier, ...rest }: StoredTurn): Turn {
  return { ...rest, startTree: start, personsTree: earlier };
}
