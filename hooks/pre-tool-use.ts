import type { Events } from '../lib/host/events.ts';
import type { Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';
import { turnRecorded } from '../lib/session/turn.ts';

export default async function onPreToolUse(_event: Events['PreToolUse'], hook: Hook): Promise<Outcome> {
  await turnRecorded(hook.session);
  return {};
}
