import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, type Outcome } from '../../core/hook/outcome.ts';
import { turnsIn } from '../../core/ownership/turns.ts';
import { refuseStrangersCode } from '../../core/project/strangers.ts';
import { isRunning, lifeOf } from '../../core/session/life.ts';
import { makeScratch, removeScratch } from '../../core/session/scratch.ts';
import { scratchFolder } from '../../core/session/session.ts';
import { Problem } from '../../core/system/errors.ts';
import { runInShell } from '../../core/system/shell-command.ts';
import { SECOND } from '../../core/text/units.ts';

/** For all commands together. The client gives the whole of SessionEnd a minute, and saving comes first. */
const DEADLINE = 30 * SECOND;

export function prepareScratch({ places, session, env, client }: HookContext): void {
  const folder = makeScratch(places, session.id);
  client.environment.exportToAgent?.(env, 'BELAY_SCRATCH', folder);
}

export async function cleanUp(hook: HookContext): Promise<Outcome> {
  return combine(
    await attempt('cleanup', () => runCommands(hook)),
    await attempt('cleanup', () => removeScratch(hook.places, hook.session.id)),
  );
}

/** Runs every cleanup command, whatever became of those before it. */
async function runCommands(hook: HookContext): Promise<Outcome> {
  const { config, session, project } = hook;
  // A resumed session has a new start, and so ends anew.
  if (config.cleanup.run.length === 0 || !session.isFirst(`cleanup ${lifeOf(session)?.started}`)) return {};
  const skip = (detail: string): Outcome => ({ notes: [{ kind: 'skipped', step: 'cleanup', detail }] });
  if (hook.env.BELAY_CLEANUP) return skip('A cleanup command started this session.');
  if (turnsIn(hook, project.dir).some((turn) => turn.session !== session.id && isRunning(turn, hook.now())))
    return skip('Another session is at work here. The last one to end cleans up.');
  const refusal = await refuseStrangersCode(hook, 'cleanup');
  if (refusal) return refusal;

  const deadline = hook.now() + DEADLINE;
  const env = { ...hook.env, BELAY_SCRATCH: scratchFolder(hook.places, session.id), BELAY_CLEANUP: '1' };
  const outcomes: Outcome[] = [];
  for (const command of config.cleanup.run) {
    const runOne = async () => {
      const { failure, stderr } = await runInShell(hook, command, { cwd: project.dir, deadline, env });
      if (failure) throw new Problem(`\`${command}\` ${failure}. ${stderr.trim().split('\n').at(-1)}`);
    };
    outcomes.push(await attempt('cleanup', runOne));
  }
  return combine(...outcomes);
}
