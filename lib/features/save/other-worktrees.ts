import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, type Outcome } from '../../core/hook/outcome.ts';
import type { Verification } from '../../core/journal/entry.ts';
import { readTurn, worktreesEntered } from '../../core/ownership/turns.ts';
import { findProject, looseProject, type Project } from '../../core/project/project.ts';
import { openWorkspace, type Workspace } from '../../core/project/workspace.ts';
import { statOf } from '../../core/system/files.ts';
import { expandPath } from '../../core/system/paths.ts';
import type { Occasion } from './commit/commit-or-snapshot.ts';
import { openTurnWork, type TurnWork } from './turn-work.ts';
import { whyUnsavable } from './worktree/worktree.ts';

/** Every opted-in worktree but the present one that the session has worked in. */
export function otherWorktrees(hook: HookContext): Workspace[] {
  const projects = worktreesEntered(hook.session).flatMap(
    (dir) => (dir !== hook.project.dir && statOf(dir) && findProject(hook.places, dir)) || [],
  );
  return distinct(hook, projects).filter((workspace) => !whyUnsavable(workspace));
}

/** What Stop does in a worktree before it saves there. */
export interface Review {
  /** Whether work that an earlier turn saved there is still to be reviewed. */
  isDue: (there: HookContext) => boolean;
  run: (there: HookContext, work: TurnWork) => Promise<{ outcome: Outcome; verified: Verification }>;
}

/** Saves the other worktrees in which the session has work, and the repositories in `commit.also`. */
export async function saveOthers(hook: HookContext, occasion: Occasion, review?: Review): Promise<Outcome> {
  const listed = hook.config.commit.also
    .map((path) => expandPath(path, '/', hook.places))
    .map(
      (folder) =>
        findProject(hook.places, folder) ??
        (statOf(folder) ? looseProject(folder) : { root: folder, dir: folder, optedIn: false }),
    );
  const also = distinct(hook, listed);
  const visited = otherWorktrees(hook).filter((workspace) => {
    const turn = readTurn(workspace, occasion.session);
    const isDue = turn?.open || turn?.owed || review?.isDue({ ...hook, ...workspace });
    return isDue && !also.some(({ project }) => project.dir === workspace.project.dir);
  });

  const outcomes: Outcome[] = [];
  for (const workspace of [...visited, ...also]) {
    const [there, whole] = [{ ...hook, ...workspace }, also.includes(workspace)];
    using work = openTurnWork(there, true);
    const { outcome = {}, verified = 'not run' } = (whole ? undefined : await review?.run(there, work)) ?? {};
    // The agent's words are about the work, and not about whatever else such a repository holds.
    const closing = whole ? undefined : occasion.closing;
    outcomes.push(outcome, await attempt('save', () => work.save({ ...occasion, closing, verified, whole })));
  }
  return combine(...outcomes);
}

function distinct(hook: HookContext, projects: Project[]): Workspace[] {
  const byFolder = new Map(projects.map((project) => [project.dir, project]));
  byFolder.delete(hook.project.dir);
  return [...byFolder.values()].map((project) => openWorkspace(hook, project));
}
