import { dirname } from 'node:path';
import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { findProject } from '../lib/core/project/project.ts';
import { openWorkspace } from '../lib/core/project/workspace.ts';
import { guard } from '../lib/features/guard/guard.ts';
import { noteEntered, turnRecorded, worktreesOfTurn } from '../lib/features/save/turn/activity.ts';
import { RULES } from './rules.ts';

/** More folders than this in one call lie in the same few worktrees. */
const MOST_FOLDERS = 20;

export default async function onPreToolUse(event: Events['PreToolUse'], hook: HookContext): Promise<Outcome> {
  const { outcome, changing } = await guard(event, hook, RULES);
  if (outcome.block) return outcome;
  return combine(outcome, await attempt('turn', () => recordBeginnings(hook, changing)));
}

/** The prompt recorded only the worktree it was given in. Any other is recorded before the agent first changes it. */
async function recordBeginnings(hook: HookContext, paths: string[]): Promise<void> {
  await turnRecorded(hook.session);
  const known = worktreesOfTurn(hook.session);
  if (known.length === 0) return;
  const folders = [...new Set(paths.map((path) => dirname(path)))].slice(0, MOST_FOLDERS);
  for (const project of [hook.project, ...folders.map((folder) => findProject(hook.places, folder))]) {
    if (!project?.optedIn || known.includes(project.dir)) continue;
    known.push(project.dir);
    noteEntered(hook.session, known);
    const { beginTurn } = await import('../lib/features/save/turn/record-turn.ts');
    // The launcher's deadline for the guard must not turn a slow repository into a denial.
    await beginTurn({ ...openWorkspace(hook, project), signal: AbortSignal.timeout(5000) }, hook.session.id);
  }
}
