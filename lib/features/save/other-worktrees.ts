import { dirname } from 'node:path';
import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, type Outcome } from '../../core/hook/outcome.ts';
import { findProject, looseProject, type Project } from '../../core/project/project.ts';
import { openWorkspace, type Workspace } from '../../core/project/workspace.ts';
import { statOf } from '../../core/system/files.ts';
import { expandPath } from '../../core/system/paths.ts';
import type { Occasion } from './commit/commit-or-snapshot.ts';
import { reportSecrets, skipSaving, tell } from './messages.ts';
import { save } from './save.ts';
import { filesWritten, worktreesEntered } from './turn/activity.ts';
import { readTurn } from './turn/turns.ts';
import { whyUnsavable, Worktree } from './worktree/worktree.ts';

/** Every opted-in worktree but the present one that the session has been in or written to since `since`. */
export function otherWorktrees(hook: HookContext, since = 0): Workspace[] {
  const folders = new Set([
    ...worktreesEntered(hook.session),
    ...[...filesWritten(hook.session, since)].map((path) => dirname(path)),
  ]);
  folders.delete(hook.project.dir);
  const projects = [...folders].flatMap((folder) => (statOf(folder) && findProject(hook.places, folder)) ?? []);
  return distinct(hook, projects).filter((workspace) => !whyUnsavable(workspace));
}

/** Saves the other worktrees in which the session's turn is still open, and the repositories in `commit.also`. */
export async function saveOthers(
  hook: HookContext,
  occasion: Occasion,
  since: number,
  tidy?: (there: HookContext) => Promise<Outcome>,
): Promise<Outcome> {
  const listed = hook.config.commit.also
    .map((path) => expandPath(path, '/', hook.places))
    .map(
      (folder) =>
        findProject(hook.places, folder) ??
        (statOf(folder) ? looseProject(folder) : { root: folder, dir: folder, optedIn: false }),
    );
  const also = distinct(hook, listed);
  const visited = otherWorktrees(hook, since).filter((workspace) => {
    const turn = readTurn(workspace, occasion.session);
    return (
      !also.some(({ project }) => project.dir === workspace.project.dir) &&
      (!turn || turn.open || turn.personsTree !== turn.startTree)
    );
  });

  const outcomes: Outcome[] = [];
  for (const workspace of [...visited, ...also]) {
    if (tidy && visited.includes(workspace)) outcomes.push(await tidy({ ...hook, ...workspace }));
    outcomes.push(
      await attempt('save', () =>
        saveOne(hook, workspace, { ...occasion, verified: 'not run', whole: also.includes(workspace) }),
      ),
    );
  }
  return combine(...outcomes);
}

async function saveOne(hook: HookContext, workspace: Workspace, occasion: Occasion): Promise<Outcome> {
  const skipped = skipSaving(hook.session, workspace);
  if (skipped) return skipped;
  using worktree = new Worktree(workspace);
  const saved = await save(worktree, occasion);
  return combine(tell(workspace, saved, hook.session, true), occasion.whole ? {} : reportSecrets(workspace, saved));
}

function distinct(hook: HookContext, projects: Project[]): Workspace[] {
  const byFolder = new Map(projects.map((project) => [project.dir, project]));
  byFolder.delete(hook.project.dir);
  return [...byFolder.values()].map((project) => openWorkspace(hook, project));
}
