import { prepareScratch, sweep } from '../lib/cleanup/cleanup.ts';
import { brief } from '../lib/context/brief.ts';
import { CONTEXT_LIMIT } from '../lib/host/reply.ts';
import { notify } from '../lib/notify/notify.ts';
import { forgetReminders } from '../lib/remind/remind.ts';
import { recoverAtStart } from '../lib/save/endings.ts';
import { prune } from '../lib/save/prune.ts';
import { recentFaults } from '../lib/session/faults.ts';
import { beginLife } from '../lib/session/life.ts';
import type { Events } from '../lib/host/events.ts';
import { attempt, combine, type Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';
import { endOrphans } from '../lib/system/children.ts';

export default async function onSessionStart(event: Events['SessionStart'], hook: Hook): Promise<Outcome> {
  const briefing = (used = 0) => attempt('context', () => brief(hook, event.cwd, CONTEXT_LIMIT - used - 100));
  if (event.source === 'compact') {
    forgetReminders(hook.session);
    return briefing();
  }
  const news = combine(
    await attempt('recovery', () => recoverAtStart(hook)),
    await attempt('faults', () => recentFaults(hook)),
  );
  beginLife(hook, event.transcript);
  hook.later('prune', (later) => prune(later).then(() => ({})));
  hook.later('sweep', sweep);
  hook.later('orphans', ({ places }) => endOrphans(places).then(() => ({})));
  return combine(
    news,
    await briefing(news.agent?.length),
    await attempt('scratch folder', () => prepareScratch(hook)),
    await attempt('notify', () => notify(hook, { kind: 'started', detail: 'started' })),
  );
}
