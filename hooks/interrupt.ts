import type { Events } from '../lib/core/host/events.ts';
import { saveAtBreak } from '../lib/features/save/endings.ts';
import { attempt, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Hook } from '../lib/core/session/session.ts';

/** Esc ends a turn without a Stop. Closing it here keeps what the person does next apart from the agent's work. */
export default function onInterrupt(_: Events['Interrupt'], hook: Hook): Promise<Outcome> {
  return attempt('save', () => saveAtBreak(hook, { unfinished: 'the turn was interrupted' }));
}
