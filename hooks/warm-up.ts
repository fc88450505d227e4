import { setImmediate as breathe } from 'node:timers/promises';
import { findProject } from '../lib/core/project/project.ts';
import { openWorkspace } from '../lib/core/project/workspace.ts';
import type { System } from '../lib/core/system/system.ts';
import { warmPrettier } from '../lib/features/format/warm-up.ts';
import { warmGuard } from '../lib/features/guard/warm-up.ts';
import { warmReminders } from '../lib/features/remind/remind.ts';
import { RULES } from './rules.ts';

/** Runs the slow paths once while the model is still thinking. It changes none of the person's files and journals nothing. */
export async function warmUp(system: System): Promise<void> {
  const folder = system.client.environment.startingFolder(system.env);
  const project = folder && findProject(system.places, folder);
  if (!project) return;
  const workspace = openWorkspace(system, project);
  warmReminders(workspace);
  // An event that has come meanwhile goes first.
  await breathe();
  warmGuard(workspace, RULES);
  await warmPrettier(workspace);
}
