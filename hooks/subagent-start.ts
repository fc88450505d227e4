import type { HookContext } from '../lib/core/hook/context.ts';
import type { Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { briefSubagent } from '../lib/features/context/subagent.ts';

export default function onSubagentStart({ cwd }: Events['SubagentStart'], hook: HookContext): Promise<Outcome> {
  return briefSubagent(hook, cwd);
}
