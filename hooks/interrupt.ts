import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import { isAttended } from '../lib/core/host/client.ts';
import type { Events } from '../lib/core/host/events.ts';
import { endUnreportedCalls } from '../lib/core/ownership/unreported.ts';
import { updateLife } from '../lib/core/session/life.ts';
import { saveAtBreak } from '../lib/features/save/endings.ts';

/** Esc ends a turn without a Stop. Closing it here keeps what the person does next apart from the agent's work. */
export default async function onInterrupt(event: Events['Interrupt'], hook: HookContext): Promise<Outcome> {
  // Where nobody sits, it is a signal that ends the session.
  const ending = isAttended(hook) ? undefined : 'was interrupted by a signal';
  let runningTasks: string[] | undefined;
  return combine(
    await attempt('turn', async () => {
      if (ending) updateLife(hook, { error: ending });
      runningTasks = await endUnreportedCalls(hook, event.transcript, true);
    }),
    await attempt('save', () => saveAtBreak(hook, { ending, unfinished: 'the turn was interrupted' }, runningTasks)),
  );
}
