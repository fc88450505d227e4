import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, type Outcome } from '../../core/hook/outcome.ts';
import { exportToAgentShell } from '../../core/host/client.ts';
import { lifeOf } from '../../core/session/life.ts';
import { scratchFolder } from '../../core/session/session.ts';
import { Problem } from '../../core/system/errors.ts';
import { makePrivateFolder } from '../../core/system/private-files.ts';
import { removeTree } from '../../core/system/remove-tree.ts';
import { runInShell } from '../../core/system/shell-command.ts';
import { SECOND } from '../../core/text/units.ts';

export { sweep } from './sweep.ts';

/** For all commands together. The client gives the whole of SessionEnd a minute, and saving comes first. */
const DEADLINE = 30 * SECOND;

export function prepareScratch({ places, session, env }: HookContext): void {
  const folder = scratchFolder(places, session.id);
  makePrivateFolder(folder);
  exportToAgentShell(env, 'BELAY_SCRATCH', folder);
}

/** Runs every cleanup command, whatever became of those before it, and then removes the scratch folder. */
export async function cleanUp(hook: HookContext): Promise<Outcome> {
  const scratch = scratchFolder(hook.places, hook.session.id);
  const deadline = hook.now() + DEADLINE;
  const env = { ...hook.env, BELAY_SCRATCH: scratch };
  const outcomes: Outcome[] = [];
  // A resumed session has a new start, and so ends anew.
  const isFirstEnd = hook.session.isFirst(`cleanup ${lifeOf(hook.session)?.started}`);
  for (const command of isFirstEnd ? hook.config.cleanup.run : []) {
    const runOne = async () => {
      const { failure, stderr } = await runInShell(hook, command, { cwd: hook.project.dir, deadline, env });
      if (failure) throw new Problem(`\`${command}\` ${failure}. ${stderr.trim().split('\n').at(-1)}`);
    };
    outcomes.push(await attempt('cleanup', runOne));
  }
  return combine(...outcomes, await attempt('cleanup', () => removeTree(scratch)));
}
