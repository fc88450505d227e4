import type { HookContext } from '../lib/core/hook/context.ts';
import { attempt, combine, fault, type Outcome } from '../lib/core/hook/outcome.ts';
import { isAttended } from '../lib/core/host/client.ts';
import type { Events } from '../lib/core/host/events.ts';
import { isFailing, STATE_FILE_STEP } from '../lib/core/journal/entry.ts';
import { noteCall } from '../lib/core/ownership/calls.ts';
import { updateTurn } from '../lib/core/ownership/turns.ts';
import { endUnreportedCalls } from '../lib/core/ownership/unreported.ts';
import { recordUsage } from '../lib/core/session/usage.ts';
import { withTilde } from '../lib/core/system/paths.ts';
import { keepEnding } from '../lib/features/context/handover/keep.ts';
import { keepStateCurrent } from '../lib/features/context/state-upkeep.ts';
import { formatChanged, type Tidied } from '../lib/features/format/at-stop.ts';
import { notify, type Alert } from '../lib/features/notify/notify.ts';
import { noteUnattended } from '../lib/features/report/unattended.ts';
import { checkAtStop } from '../lib/features/research/at-stop.ts';
import type { Occasion } from '../lib/features/save/commit/commit-or-snapshot.ts';
import { saveOthers } from '../lib/features/save/other-worktrees.ts';
import { openTurnWork, type TurnWork } from '../lib/features/save/turn-work.ts';
import { runGate, type Gated, type Work } from '../lib/features/verify/gate.ts';
import { isHandover, leavesQuestion } from '../lib/features/verify/handover.ts';
import { awaitsCheck } from '../lib/features/verify/memory.ts';

/** Format and lint, verify, save, notify. The work is saved whatever the steps before say, and however they fail. */
export default async function onStop(event: Events['Stop'], hook: HookContext): Promise<Outcome> {
  const { lastMessage: closing, subagentsWorking } = event;
  const rested = await attempt('turn', async () => {
    const runningTasks = [...event.runningTasks, ...((await endUnreportedCalls(hook, event.transcript)) ?? [])];
    noteCall(hook.session, { kind: 'rest', at: hook.arrived, subagentsWorking, runningTasks });
  });
  hook.later('usage', (later) => recordUsage(later, event.transcript));
  const handingOver = isHandover(event, hook);
  const occasion: Occasion = {
    session: hook.session.id,
    closing,
    ...(subagentsWorking && { continues: true, unfinished: 'subagents are still working' }),
  };

  using work = openTurnWork(hook);
  const here = await review(event, hook, work, handingOver);
  const saved = await attempt('save', () => work.save({ ...occasion, verified: here.verified }));
  const others = await attempt('save', () =>
    saveOthers(hook, occasion, {
      isDue: awaitsCheck,
      run: (there, workThere) =>
        review(event, there, workThere, handingOver, withTilde(there.project.dir, hook.places)),
    }),
  );

  const steps = combine(rested, here.outcome, saved, others);
  // It is asked for last, so that it tells how the work ended.
  const owesState = handingOver && !steps.block && (isAttended(hook) ? here.changed : here.sessionChanged);
  const state = owesState ? await attempt(STATE_FILE_STEP, () => keepStateCurrent(hook, event.cwd)) : {};
  return conclude(event, hook, combine(steps, state), { handingOver, changed: here.changed });
}

/** Format and lint, hold to the research rules, and verify. `elsewhere` names a worktree that the session is not in. */
async function review(
  event: Events['Stop'],
  hook: HookContext,
  work: TurnWork,
  handingOver: boolean,
  elsewhere?: string,
) {
  const tidied = await tidy(event, hook, work, handingOver);
  let [changed, sessionChanged] = [false, false];
  const looked = await attempt('turn', async () => {
    [changed, sessionChanged] = [await work.changed(), await work.sessionChanged()];
  });
  const research = elsewhere ? {} : await attempt('research', () => checkAtStop(hook, { changed, handingOver }));
  const gated = await verify(event, hook, work, { changed, sessionChanged, lintFindings: tidied.findings, elsewhere });
  return {
    outcome: combine(tidied.outcome, looked, research, gated.outcome),
    verified: gated.result,
    changed,
    sessionChanged,
  };
}

async function conclude(
  event: Events['Stop'],
  hook: HookContext,
  steps: Outcome,
  { handingOver, changed }: { handingOver: boolean; changed: boolean },
): Promise<Outcome> {
  const isNightOver = !isAttended(hook) && !event.subagentsWorking;
  const alert = alertFor(steps, handingOver || isNightOver);
  return combine(
    steps,
    // The agent is sent back to work, so its turn goes on.
    steps.block ? await attempt('turn', () => updateTurn(hook, hook.session.id, { open: true })) : {},
    await attempt('handover', () => keepEnding(hook, steps, event.lastMessage, changed)),
    isNightOver
      ? await attempt('turn', () =>
          noteUnattended(hook, { changed, asks: leavesQuestion(event.lastMessage), afterBlock: event.afterBlock }),
        )
      : {},
    alert ? await attempt('notify', () => notify(hook, alert)) : {},
  );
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

async function verify(
  event: Events['Stop'],
  hook: HookContext,
  work: TurnWork,
  known: Pick<Work, 'changed' | 'sessionChanged' | 'lintFindings' | 'elsewhere'>,
): Promise<Gated> {
  try {
    return await runGate(event, hook, { ...work, ...known });
  } catch (error) {
    work.refresh();
    return { outcome: fault('verify', error), result: 'not run' };
  }
}

function alertFor({ block, notes = [] }: Outcome, handingOver: boolean): Alert | undefined {
  if (notes.some((note) => note.kind === 'fault' && note.step === 'save'))
    return { kind: 'failed', detail: 'could not be saved' };
  if (block || !handingOver) return undefined;
  return notes.some((note) => note.kind === 'verified' && isFailing(note.result))
    ? { kind: 'failed', detail: 'finished with failing checks' }
    : { kind: 'finished', detail: 'finished' };
}
