import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { lifeOf, updateLife } from '../lib/core/session/life.ts';
import { remind } from '../lib/features/remind/remind.ts';
import { beginTurn } from '../lib/features/save/tool-calls.ts';

export default async function onUserPromptSubmit(
  event: Events['UserPromptSubmit'],
  hook: HookContext,
): Promise<Outcome> {
  hook.later('handover', async (later) =>
    (await import('../lib/features/context/handover/keep.ts')).keepRequest(event, later),
  );
  hook.later('session', async (later) => {
    if (lifeOf(later.session)?.error) updateLife(later, { error: undefined });
  });
  // Known before the turn's first edit has to ask.
  hook.later('trust', async (later) => {
    await (await import('../lib/core/project/strangers.ts')).strangerIn(later);
  });
  return combine(
    await attempt('reminders', () => remind(event, hook)),
    await attempt('turn', () => beginTurn(event, hook)),
  );
}
