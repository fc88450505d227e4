import { prepareScratch, sweep } from '../lib/cleanup/cleanup.ts';
import { brief } from '../lib/context/brief.ts';
import type { Events } from '../lib/host/events.ts';
import { notify } from '../lib/notify/notify.ts';
import { forgetReminders } from '../lib/remind/remind.ts';
import { recoverAtStart } from '../lib/save/at-start.ts';
import { prune } from '../lib/save/prune.ts';
import { recentFaults } from '../lib/session/faults.ts';
import { beginLife } from '../lib/session/life.ts';
import { attempt, combine, type Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';
import { endOrphans } from '../lib/system/children.ts';

export default async function onSessionStart(event: Events['SessionStart'], hook: Hook): Promise<Outcome> {
  if (event.source === 'compact') {
    forgetReminders(hook.session);
    return brief(hook, event.cwd);
  }
  const recovered = await attempt('recovery', () => recoverAtStart(hook));
  hook.later('prune', prune);
  hook.later('sweep', sweep);
  hook.later('orphans', ({ places }) => endOrphans(places));
  return combine(
    recovered,
    await attempt('faults', () => recentFaults(hook)),
    await attempt('session', () => beginLife(hook, event.transcript)),
    await attempt('context', () => brief(hook, event.cwd, recovered.agent?.length)),
    await attempt('scratch folder', () => prepareScratch(hook)),
    await attempt('notify', () => notify(hook, { kind: 'started', detail: 'started' })),
  );
}
