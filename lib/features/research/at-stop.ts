import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { isSealed } from '../../core/seal/location.ts';
import { checkCanon } from './feedback.ts';
import { sealAlarm } from './seal-alarm.ts';

/** The seal is checked even after a turn that changed nothing, since git may be ignoring the raw data. */
export async function checkAtStop(
  hook: HookContext,
  turn: { changed: boolean; handingOver: boolean },
): Promise<Outcome> {
  const { pipeline } = hook.config.research;
  const { agent, ...rest } = combine(
    isSealed(hook) ? await sealAlarm(hook, 'full') : {},
    pipeline && turn.changed && turn.handingOver ? await checkCanon(hook, pipeline) : {},
  );
  return { ...rest, block: agent };
}
