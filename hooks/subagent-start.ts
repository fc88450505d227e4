import type { HookContext } from '../lib/core/hook/context.ts';
import type { Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { noteTranscript } from '../lib/core/session/transcripts.ts';
import { briefSubagent } from '../lib/features/context/subagent.ts';

export default function onSubagentStart(
  { cwd, transcript }: Events['SubagentStart'],
  hook: HookContext,
): Promise<Outcome> {
  hook.later('usage', async (later) => noteTranscript(later, transcript));
  return briefSubagent(hook, cwd);
}
