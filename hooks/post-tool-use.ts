import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { checkAfterTool } from '../lib/features/research/after-tool.ts';
import { afterCall } from '../lib/features/save/tool-calls.ts';

export default async function onPostToolUse(event: Events['PostToolUse'], hook: HookContext): Promise<Outcome> {
  const { written, failed } = event;
  if (event.todos)
    hook.later('handover', async (later) =>
      (await import('../lib/features/context/handover/keep.ts')).keepTodos(event, later),
    );
  return combine(
    { notes: [{ kind: 'tool', name: event.tool, failed, ms: event.durationMs }] },
    written.length > 0
      ? await attempt('format', async () =>
          (await import('../lib/features/format/after-edit.ts')).formatWritten(written, hook),
        )
      : {},
    await attempt('turn', () => afterCall(event, hook)),
    await attempt('research', () => checkAfterTool(event, hook)),
  );
}
