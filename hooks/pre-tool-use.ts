import { guard } from '../lib/guard/guard.ts';
import type { Events } from '../lib/host/events.ts';
import type { Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';
import { turnRecorded } from '../lib/session/turn.ts';
import { RULES } from './rules.ts';

export default async function onPreToolUse(event: Events['PreToolUse'], hook: Hook): Promise<Outcome> {
  const outcome = await guard(event, hook, RULES);
  await turnRecorded(hook.session);
  return outcome;
}
