import { join } from 'node:path';
import { repoAt } from '../../../core/git/locate.ts';
import { mergeTrees } from '../../../core/git/trees.ts';
import { clientProcess } from '../../../core/host/client.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { readStored } from '../../../core/system/files.ts';
import { capture, heldItems, type Capture } from '../worktree/capture.ts';
import { whyUnsavable, Worktree } from '../worktree/worktree.ts';
import { reflogMark } from './head-moves.ts';
import { readTurn, storeTurn, type Turn } from './turns.ts';

/** Records the tree as it was at `asOf`, unless the session's last turn there never ended. */
export async function beginTurn(workspace: Workspace, session: string, asOf = workspace.now()): Promise<void> {
  const last = readTurn(workspace, session);
  if ((last?.open && last.client === clientProcess(workspace.env)) || whyUnsavable(workspace)) return;
  using worktree = new Worktree(workspace);
  const captured = await capture(worktree, { asOf });
  let earlier = captured.tree;
  if (last && last.personsTree !== last.startTree && last.base === captured.base) {
    // Work is still owed to the branch. Only what the person has done since joins the earlier changes.
    const merged = await mergeTrees(worktree, last.startTree, captured.tree, last.personsTree).catch(() => undefined);
    if (merged?.conflicts.length === 0) earlier = merged.tree;
  }
  const isOwn = (name: string) => last?.secrets.includes(name) && !last.heldBefore?.includes(name);
  const heldBefore = heldNames(captured).filter((name) => !isOwn(name));
  writeTurn(workspace, session, captured, { open: true, personsTree: earlier, started: asOf, heldBefore });
}

export function writeTurn(workspace: Workspace, session: string, captured: Capture, state: Partial<Turn> = {}): void {
  const { open = false, personsTree: earlier = captured.tree, started = workspace.now() } = state;
  const { base, branch, tree } = captured;
  const secrets = heldItems(captured).flatMap(({ name, hasSecret }) => (hasSecret ? name : []));
  const held = new Set(heldNames(captured));
  const repo = repoAt(workspace.project.dir);
  const turn: Turn = {
    open,
    personsTree: earlier,
    started,
    session,
    dir: workspace.project.dir,
    client: clientProcess(workspace.env),
    base,
    branch,
    reflog: repo && reflogMark(repo),
    startTree: tree,
    secrets,
    heldBefore: state.heldBefore?.filter((name) => held.has(name)),
    unmerged: captured.paths.flatMap(({ unmerged, committed }) => (unmerged && committed) || []),
    merging: mergingIn(workspace),
  };
  storeTurn(workspace, turn);
}

export function mergingIn({ project }: Workspace): string | undefined {
  const repo = repoAt(project.dir);
  return repo && readStored(join(repo.gitDir, 'MERGE_HEAD'))?.split('\n')[0];
}

function heldNames({ held }: Capture): string[] {
  return [...new Set([...held.values()].map(({ name }) => name))];
}
