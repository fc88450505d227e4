import type { Events } from '../lib/host/events.ts';
import { notify } from '../lib/notify/notify.ts';
import type { Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';

export default function onNotification({ waitingFor }: Events['Notification'], hook: Hook): Outcome {
  return waitingFor ? notify(hook, { kind: 'waiting', detail: `is waiting for ${waitingFor}` }) : {};
}
