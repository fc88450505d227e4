import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { saveAtBreak } from '../lib/features/save/endings.ts';

/** Esc ends a turn without a Stop. Closing it here keeps what the person does next apart from the agent's work. */
export default function onInterrupt(_: Events['Interrupt'], hook: HookContext): Promise<Outcome> {
  return attempt('save', () => saveAtBreak(hook, { unfinished: 'the turn was interrupted' }));
}
