import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../../../core/git/trees.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { isRunning } from '../../../core/session/life.ts';
import { listFolder } from '../../../core/system/files.ts';
import { readRecord, writeRecord } from '../../../core/system/private-files.ts';
import type { ProcessId } from '../../../core/system/process-id.ts';
import { shortHash } from '../../../core/text/hash.ts';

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

export function readTurn(workspace: Workspace, session: string): Turn | undefined {
  return readRecord<Turn>(turnFile(workspace, session));
}

export function storeTurn(workspace: Workspace, turn: Turn): void {
  writeRecord(turnFile(workspace, turn.session), turn);
}

/** The agent was sent back to work. */
export function reopenTurn(workspace: Workspace, session: string): void {
  const turn = readTurn(workspace, session);
  if (turn) storeTurn(workspace, { ...turn, open: true });
}

export function forgetTurn(workspace: Workspace, session: string): void {
  rmSync(turnFile(workspace, session), { force: true });
}

/** The turns of all sessions in all of the project's worktrees. */
export function turnsInProject(workspace: Workspace): Turn[] {
  return savesRecords<Turn>(workspace, 'turn');
}

export function othersAtWork(workspace: Workspace, session: string): Turn[] {
  return turnsInProject(workspace).filter(
    (turn) =>
      turn.session !== session && turn.dir === workspace.project.dir && turn.open && isRunning(turn, workspace.now()),
  );
}

export function savesFolder({ places, project }: Workspace): string {
  return join(places.state, 'saves', shortHash(project.root));
}

export function savesRecords<T>(workspace: Workspace, kind: 'turn' | 'health'): T[] {
  const folder = savesFolder(workspace);
  return listFolder(folder)
    .filter((name) => name.endsWith(`.${kind}.json`))
    .flatMap((name) => readRecord<T>(join(folder, name)) ?? []);
}

function turnFile(workspace: Workspace, session: string): string {
  return join(savesFolder(workspace), `${shortHash(workspace.project.dir)}.${session}.turn.json`);
}
