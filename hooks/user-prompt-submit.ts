import { remind } from '../lib/remind/remind.ts';
import type { Events } from '../lib/host/events.ts';
import { attempt, combine, type Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';

export default async function onUserPromptSubmit(event: Events['UserPromptSubmit'], hook: Hook): Promise<Outcome> {
  return combine(await attempt('reminders', () => remind(event, hook)));
}
