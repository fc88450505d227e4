import { repoAt } from '../../core/git/locate.ts';
import type { HookContext } from '../../core/hook/context.ts';
import { findProject } from '../../core/project/project.ts';
import { strangerIn } from '../../core/project/strangers.ts';
import { lifeOf } from '../../core/session/life.ts';
import { realPath } from '../../core/system/files.ts';
import { sleep } from '../../core/system/waiting.ts';
import { ownCommits } from './own-commits.ts';
import { readStanding } from './standing.ts';
import { ageOf, findStateFile } from './state-age.ts';

/** Lets the client exit first, and a session that follows at once start. */
const PAUSE = 300;

/** Fills the caches that the next briefing reads, while nobody waits. That briefing reports any fault. */
export async function prepareBriefing(hook: HookContext, cwd: string): Promise<void> {
  await sleep(PAUSE);
  const repo = repoAt(hook.project.dir);
  // belay may have been told to forget the project meanwhile.
  if (!repo || !lifeOf(hook.session) || !findProject(hook.places, repo.root)) return;
  const stateAge = async () => {
    const state = findStateFile(hook, realPath(cwd));
    return state && ageOf(hook, state, await readStanding(hook, repo));
  };
  await Promise.allSettled([ownCommits(hook, repo), strangerIn(hook), stateAge()]);
}
