import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { updateLife } from '../lib/core/session/life.ts';
import { oneLine } from '../lib/core/text/shape.ts';
import { notify } from '../lib/features/notify/notify.ts';
import { saveAtBreak } from '../lib/features/save/endings.ts';

/** Print mode does not wait for this hook, so SessionEnd may have to do all of it again. */
export default async function onStopFailure(event: Events['StopFailure'], hook: HookContext): Promise<Outcome> {
  const error = `ended on an API error (${oneLine(event.error, 40)})`;
  return combine(
    await attempt('session', () => updateLife(hook, { error })),
    await attempt('save', () => saveAtBreak(hook, { ending: error })),
    await attempt('notify', () => notify(hook, { kind: 'failed', detail: error })),
  );
}
