import { cleanUp } from '../lib/cleanup/cleanup.ts';
import { updateLife } from '../lib/session/life.ts';
import { recordUsage } from '../lib/telemetry/usage.ts';
import type { Events } from '../lib/host/events.ts';
import { attempt, combine, type Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';

export default async function onSessionEnd(event: Events['SessionEnd'], hook: Hook): Promise<Outcome> {
  updateLife(hook, { ended: true });
  return combine(
    { notes: [{ kind: 'ended', abnormal: false, detail: 'ended normally' }] },
    await attempt('usage', () => recordUsage(hook, event.transcript)),
    await attempt('cleanup', () => cleanUp(hook)),
  );
}
