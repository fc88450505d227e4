import type { HookContext } from '../lib/core/hook/context.ts';
import type { Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { notify } from '../lib/features/notify/notify.ts';

export default function onNotification({ waitingFor }: Events['Notification'], hook: HookContext): Outcome {
  return waitingFor ? notify(hook, { kind: 'waiting', detail: `is waiting for ${waitingFor}` }) : {};
}
