import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { guard } from '../lib/features/guard/guard.ts';
import { keepCopies } from '../lib/features/save/private-copies.ts';
import { beforeCall } from '../lib/features/save/tool-calls.ts';
import { RULES } from './rules.ts';

export default async function onPreToolUse(event: Events['PreToolUse'], hook: HookContext): Promise<Outcome> {
  const { outcome, model } = await guard(event, hook, RULES);
  if (outcome.block) return outcome;
  const [change, ...more] = model?.changes ?? [];
  if (hook.isWorker && hook.project.optedIn && event.call.kind !== 'shell' && change && more.length === 0)
    hook.later('format', async (later) =>
      // The hook after the call reports what fails.
      (await import('../lib/features/format/ahead.ts')).formatAhead(later, change).catch(() => {}),
    );
  const noted = await attempt('turn', () => beforeCall(event, hook, model));
  return combine(outcome, noted, keepCopies(hook, model?.changes ?? []));
}
