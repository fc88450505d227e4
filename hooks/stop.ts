import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, fault, type Outcome } from '../lib/core/hook/outcome.ts';
import type { Events } from '../lib/core/host/events.ts';
import { noteCall } from '../lib/core/ownership/calls.ts';
import { updateTurn } from '../lib/core/ownership/turns.ts';
import { recordUsage } from '../lib/core/session/usage.ts';
import { formatChanged, type Tidied } from '../lib/features/format/at-stop.ts';
import { notify, type Alert } from '../lib/features/notify/notify.ts';
import { checkAtStop } from '../lib/features/research/at-stop.ts';
import type { Occasion } from '../lib/features/save/commit/commit-or-snapshot.ts';
import { saveOthers } from '../lib/features/save/other-worktrees.ts';
import { openTurnWork, type TurnWork } from '../lib/features/save/turn-work.ts';
import { runGate, type Gated } from '../lib/features/verify/gate.ts';
import { isHandover } from '../lib/features/verify/handover.ts';

/** Format and lint, verify, save, notify. The work is saved whatever the steps before say, and however they fail. */
export default async function onStop(event: Events['Stop'], hook: HookContext): Promise<Outcome> {
  const { lastMessage: closing, subagentsWorking, runningTasks } = event;
  const rested = await attempt('turn', () =>
    noteCall(hook.session, { kind: 'rest', at: hook.arrived, subagentsWorking, runningTasks }),
  );
  hook.later('usage', ({ session }) => recordUsage(session, event.transcript));
  const handingOver = isHandover(event, hook.env);
  const occasion: Occasion = {
    session: hook.session.id,
    closing,
    ...(subagentsWorking && { continues: true, unfinished: 'subagents are still working' }),
  };

  using work = openTurnWork(hook);
  const tidied = await tidy(event, hook, work, handingOver);
  const research = await attempt('research', async () =>
    checkAtStop(hook, { changed: await work.changed(), handingOver }),
  );
  const gated = await verify(event, hook, work, tidied.findings);
  const saved = await attempt('save', () => work.save({ ...occasion, verified: gated.result }));
  const others = await attempt('save', () =>
    saveOthers(hook, occasion, async (there, workThere) => (await tidy(event, there, workThere, handingOver)).outcome),
  );

  const steps = combine(rested, tidied.outcome, research, gated.outcome, saved, others);
  // The agent is sent back to work, so its turn goes on.
  const outcome = steps.block
    ? combine(steps, await attempt('turn', () => updateTurn(hook, hook.session.id, { open: true })))
    : steps;
  const alert = alertFor(outcome, handingOver);
  return combine(outcome, alert ? await attempt('notify', () => notify(hook, alert)) : {});
}

async function tidy(event: Events['Stop'], hook: HookContext, work: TurnWork, handingOver: boolean): Promise<Tidied> {
  try {
    // A formatter must not rewrite a file under a subagent that is editing it.
    const tidied = await formatChanged(
      hook,
      event.subagentsWorking ? [] : await work.ownFiles(),
      handingOver,
      work.rework,
    );
    if (tidied.rewrote) work.refresh();
    return tidied;
  } catch (error) {
    work.refresh();
    return { outcome: fault('format', error), rewrote: true };
  }
}

async function verify(event: Events['Stop'], hook: HookContext, work: TurnWork, lintFindings?: string): Promise<Gated> {
  try {
    return await runGate(event, hook, { ...work, sessionChanged: await work.sessionChanged(), lintFindings });
  } catch (error) {
    work.refresh();
    return { outcome: fault('verify', error), result: 'not run' };
  }
}

function alertFor({ block, notes = [] }: Outcome, handingOver: boolean): Alert | undefined {
  if (notes.some((note) => note.kind === 'fault' && note.step === 'save'))
    return { kind: 'failed', detail: 'could not be saved' };
  if (block || !handingOver) return undefined;
  const isFailing = notes.some((note) => note.kind === 'verified' && ['failed', 'timed out'].includes(note.result));
  return isFailing
    ? { kind: 'failed', detail: 'finished with failing checks' }
    : { kind: 'finished', detail: 'finished' };
}
