import { repoAt } from '../../core/git/locate.ts';
import { strangerIn } from '../../core/project/strangers.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { ownCommits } from './own-commits.ts';
import { readStanding } from './standing.ts';
import { ageOf, findStateFile } from './state-age.ts';

/** Fills the caches that the next briefing reads, while nobody waits. */
export async function prepareBriefing(workspace: Workspace, folder: string): Promise<void> {
  const repo = repoAt(workspace.project.dir);
  if (!repo) return;
  const state = findStateFile(workspace, folder);
  await ownCommits(workspace, repo);
  await strangerIn(workspace);
  if (state) await ageOf(workspace, state, await readStanding(workspace, repo));
}
