import type { HookContext } from '../lib/core/hook/context.ts';
import type { Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { awaitsSubagents, noteCall } from '../lib/core/ownership/calls.ts';
import { notify } from '../lib/features/notify/notify.ts';

export default function onNotification({ waitingFor, idle }: Events['Notification'], hook: HookContext): Outcome {
  if (waitingFor === 'permission')
    hook.later('turn', async () => noteCall(hook.session, { kind: 'dialog', at: hook.arrived }));
  if (!waitingFor || (idle && awaitsSubagents(hook.session))) return {};
  return notify(hook, { kind: 'waiting', detail: `is waiting for ${waitingFor}` });
}
