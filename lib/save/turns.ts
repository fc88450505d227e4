import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { repoAt } from '../git/locate.ts';
import { mergeTrees, type Entry } from '../git/trees.ts';
import { clientProcess } from '../host/client.ts';
import type { Workspace } from '../project/workspace.ts';
import { isRunning } from '../session/life.ts';
import { listFolder } from '../system/files.ts';
import type { Owner } from '../system/owner.ts';
import { readRecord, readStored, writeRecord } from '../system/store.ts';
import { shortHash } from '../text/hash.ts';
import { capture, heldItems, type Capture } from './capture.ts';
import { reflogMark } from './head-moves.ts';
import { whyUnsavable, Worktree } from './worktree.ts';

/** Where a session stands in one worktree: as its turn began, or as its last save left it. */
export interface Turn {
  session: string;
  dir: string;
  client?: Owner;
  started: number;
  /** The agent is at work. */
  open: boolean;
  base: string;
  branch?: string;
  reflog?: number;
  /** The working tree. */
  start: string;
  /** `start`, less this session's work that has so far reached only a snapshot. */
  earlier: string;
  /** Files that were held back for a secret already. */
  secrets: string[];
  /** What was held back before this session touched it. No recorded tree shows that it is the person's. */
  heldBefore?: string[];
  /** The paths that had conflicts, as HEAD holds them. */
  unmerged?: Entry[];
  /** The commit that was being merged in. */
  merging?: string;
}

/** Records the tree as it was at `asOf`, unless the session's last turn there never ended. */
export async function beginTurn(workspace: Workspace, session: string, asOf = workspace.now()): Promise<void> {
  const last = readTurn(workspace, session);
  if ((last?.open && last.client === clientProcess(workspace.env)) || whyUnsavable(workspace)) return;
  using worktree = new Worktree(workspace);
  const captured = await capture(worktree, asOf);
  let earlier = captured.tree;
  if (last && last.earlier !== last.start && last.base === captured.base) {
    // Work is still owed to the branch. Only what the person has done since joins the earlier changes.
    const merged = await mergeTrees(worktree, last.start, captured.tree, last.earlier).catch(() => undefined);
    if (merged?.conflicts.length === 0) earlier = merged.tree;
  }
  const isOwn = (name: string) => last?.secrets.includes(name) && !last.heldBefore?.includes(name);
  const heldBefore = heldNames(captured).filter((name) => !isOwn(name));
  writeTurn(workspace, session, captured, { open: true, earlier, started: asOf, heldBefore });
}

export function readTurn(workspace: Workspace, session: string): Turn | undefined {
  return readRecord<Turn>(turnFile(workspace, session));
}

export function writeTurn(workspace: Workspace, session: string, captured: Capture, state: Partial<Turn> = {}): void {
  const { open = false, earlier = captured.tree, started = workspace.now() } = state;
  const { base, branch, tree } = captured;
  const secrets = heldItems(captured).flatMap(({ name, hasSecret }) => (hasSecret ? name : []));
  const held = new Set(heldNames(captured));
  const repo = repoAt(workspace.project.dir);
  const turn: Turn = {
    open,
    earlier,
    started,
    session,
    dir: workspace.project.dir,
    client: clientProcess(workspace.env),
    base,
    branch,
    reflog: repo && reflogMark(repo),
    start: tree,
    secrets,
    heldBefore: state.heldBefore?.filter((name) => held.has(name)),
    unmerged: captured.paths.flatMap(({ unmerged, committed }) => (unmerged && committed) || []),
    merging: mergingIn(workspace),
  };
  writeRecord(turnFile(workspace, session), turn);
}

/** The agent was sent back to work. */
export function reopenTurn(workspace: Workspace, session: string): void {
  const turn = readTurn(workspace, session);
  if (turn) writeRecord(turnFile(workspace, session), { ...turn, open: true });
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

export function mergingIn({ project }: Workspace): string | undefined {
  const repo = repoAt(project.dir);
  return repo && readStored(join(repo.gitDir, 'MERGE_HEAD'))?.split('\n')[0];
}

function heldNames({ held }: Capture): string[] {
  return [...new Set([...held.values()].map(({ name }) => name))];
}

function turnFile(workspace: Workspace, session: string): string {
  return join(savesFolder(workspace), `${shortHash(workspace.project.dir)}.${session}.turn.json`);
}
