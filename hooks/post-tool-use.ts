import { checkAfterTool } from '../lib/research/after-tool.ts';
import type { Events } from '../lib/host/events.ts';
import { attempt, combine, type Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';
import { noteWritten } from '../lib/session/turn.ts';

export default async function onPostToolUse(event: Events['PostToolUse'], hook: Hook): Promise<Outcome> {
  const { call, failed } = event;
  const wrote = 'path' in call && !failed;
  if (wrote) noteWritten(hook.session, call.path, hook.now());
  return combine(
    { notes: [{ kind: 'tool', name: event.tool, failed, ms: event.durationMs }] },
    wrote
      ? await attempt('format', async () => (await import('../lib/format/after-edit.ts')).formatWritten(event, hook))
      : {},
    await attempt('research', () => checkAfterTool(event, hook)),
  );
}
