import type { Events } from '../host/events.ts';
import type { Outcome } from '../session/outcome.ts';
import type { Hook, Session } from '../session/session.ts';

export function remind(_event: Events['UserPromptSubmit'], _hook: Hook): Outcome | Promise<Outcome> {
  return {};
}

/** After compaction the agent no longer knows what it was reminded of. */
export function forgetReminders(_session: Session): void {}
