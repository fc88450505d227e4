import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { recentFaults } from '../lib/core/session/faults.ts';
import { beginLife } from '../lib/core/session/life.ts';
import { inheritUsage } from '../lib/core/session/usage.ts';
import { prepareScratch } from '../lib/features/cleanup/cleanup.ts';
import { brief } from '../lib/features/context/brief.ts';
import { notify } from '../lib/features/notify/notify.ts';
import { recoverAtStart } from '../lib/features/save/at-start.ts';

export default async function onSessionStart(event: Events['SessionStart'], hook: HookContext): Promise<Outcome> {
  if (event.source === 'compact') {
    const { forgetReminders } = await import('../lib/features/remind/remind.ts');
    return combine(
      await attempt('reminders', () => forgetReminders(hook.session)),
      await brief(hook, event.cwd, { session: hook.session, compacted: true }),
    );
  }
  const recovered = await attempt('recovery', () => recoverAtStart(hook));
  hook.later('housekeeping', async (later) => (await import('./housekeeping.ts')).keepHouse(later));
  return combine(
    recovered,
    await attempt('faults', () => recentFaults(hook)),
    await attempt('session', () => beginLife(hook, event.transcript)),
    ['fork', 'resume'].includes(event.source) ? await attempt('usage', () => inheritUsage(hook, event.transcript)) : {},
    await attempt('context', () => brief(hook, event.cwd, { session: hook.session, beside: recovered.agent })),
    await attempt('scratch folder', () => prepareScratch(hook)),
    await attempt('notify', () => notify(hook, { kind: 'started', detail: 'started' })),
  );
}
