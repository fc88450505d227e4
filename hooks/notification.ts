import type { Events } from '../lib/core/host/events.ts';
import { notify } from '../lib/features/notify/notify.ts';
import type { Outcome } from '../lib/core/hook/outcome.ts';
import type { Hook } from '../lib/core/session/session.ts';

export default function onNotification({ waitingFor }: Events['Notification'], hook: Hook): Outcome {
  return waitingFor ? notify(hook, { kind: 'waiting', detail: `is waiting for ${waitingFor}` }) : {};
}
