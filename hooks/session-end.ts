import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { noteCall } from '../lib/core/ownership/calls.ts';
import { endUnreportedCalls } from '../lib/core/ownership/unreported.ts';
import { lifeOf, updateLife } from '../lib/core/session/life.ts';
import { recordUsage } from '../lib/core/session/usage.ts';
import { cleanUp } from '../lib/features/cleanup/cleanup.ts';
import { keepEnding } from '../lib/features/context/handover/keep.ts';
import { prepareBriefing } from '../lib/features/context/look-ahead.ts';
import { forgetDue } from '../lib/features/format/due-files.ts';
import { notify } from '../lib/features/notify/notify.ts';
import { forgetTurns, isMidTurn, saveBetweenTurns, saveCutShort } from '../lib/features/save/endings.ts';

export default async function onSessionEnd(event: Events['SessionEnd'], hook: HookContext): Promise<Outcome> {
  let ending: string | undefined;
  const known = await attempt('session', async () => {
    ending = lifeOf(hook.session)?.error;
    await endUnreportedCalls(hook, event.transcript, true);
    noteCall(hook.session, { kind: 'cut', at: hook.arrived });
  });
  const saving = await attempt('save', async () => {
    const midTurn = isMidTurn(hook);
    if (midTurn) ending ??= 'was cut off mid-turn (a turn or budget limit, an error or a signal)';
    const outcome = await (midTurn
      ? saveCutShort(hook, { ending })
      : saveBetweenTurns(hook, 'at the end of a session'));
    // A turn that could not be saved stays on record, for the next session to recover.
    forgetTurns(hook);
    return outcome;
  });
  const detail = ending;
  if (hook.isWorker) hook.later('context', (later) => prepareBriefing(later, event.cwd));

  return combine(
    { notes: [{ kind: 'ended', abnormal: ending !== undefined, detail: ending ?? 'ended normally' }] },
    known,
    saving,
    await attempt('handover', () => keepEnding(hook, saving)),
    await attempt('session', () => updateLife(hook, { ended: true, error: detail })),
    await attempt('usage', () => recordUsage(hook, event.transcript)),
    await attempt('format', () => forgetDue(hook.session)),
    await attempt('cleanup', () => cleanUp(hook)),
    detail ? await attempt('notify', () => notify(hook, { kind: 'failed', detail })) : {},
  );
}
