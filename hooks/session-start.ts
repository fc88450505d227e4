import { prepareScratch, sweep } from '../lib/cleanup/cleanup.ts';
import { brief } from '../lib/context/brief.ts';
import { CONTEXT_LIMIT } from '../lib/host/reply.ts';
import { notify } from '../lib/notify/notify.ts';
import { forgetReminders } from '../lib/remind/remind.ts';
import { beginLife } from '../lib/session/life.ts';
import type { Events } from '../lib/host/events.ts';
import { attempt, combine, type Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';

export default async function onSessionStart(event: Events['SessionStart'], hook: Hook): Promise<Outcome> {
  const briefing = () => attempt('context', () => brief(hook, event.cwd, CONTEXT_LIMIT - 100));
  if (event.source === 'compact') {
    forgetReminders(hook.session);
    return briefing();
  }
  beginLife(hook, event.transcript);
  hook.later('sweep', sweep);
  return combine(
    await briefing(),
    await attempt('scratch folder', () => prepareScratch(hook)),
    await attempt('notify', () => notify(hook, { kind: 'started', detail: 'started' })),
  );
}
