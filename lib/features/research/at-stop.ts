import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { callsOf } from '../../core/ownership/calls.ts';
import { readTurn } from '../../core/ownership/turns.ts';
import { isSealed } from '../../core/seal/location.ts';
import { reviewExhibits } from './feedback.ts';
import { sealAlarm } from './seal-alarm.ts';

/** git may be ignoring the raw data and the exhibits, so a turn in which it saw no change counts too. */
export async function checkAtStop(
  hook: HookContext,
  { changed, handingOver }: { changed: boolean; handingOver: boolean },
): Promise<Outcome> {
  const { config, session, now } = hook;
  const isDue =
    config.research.pipeline !== undefined && handingOver && (changed || callsOf(session, now()).length > 0);
  const { agent, ...rest } = combine(
    isSealed(hook) ? await sealAlarm(hook, 'full') : {},
    isDue ? await reviewExhibits(hook, readTurn(hook, session.id)?.joined ?? now(), true) : {},
  );
  return { ...rest, block: agent };
}
