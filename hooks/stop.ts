import { formatChanged, type Tidied } from '../lib/format/at-stop.ts';
import type { Events } from '../lib/host/events.ts';
import { notify } from '../lib/notify/notify.ts';
import { checkAtStop } from '../lib/research/at-stop.ts';
import { saveOthers, skipSaving } from '../lib/save/others.ts';
import type { Occasion } from '../lib/save/store.ts';
import { reportSecrets, tell } from '../lib/save/tell.ts';
import { TurnWork } from '../lib/save/turn-work.ts';
import { readTurn, reopenTurn } from '../lib/save/turns.ts';
import { attempt, combine, fault, type Outcome } from '../lib/session/outcome.ts';
import type { Hook } from '../lib/session/session.ts';
import { turnRecorded } from '../lib/session/turn.ts';
import { recordUsage } from '../lib/telemetry/usage.ts';
import { runGate, type Gated } from '../lib/verify/gate.ts';
import { isHandover } from '../lib/verify/handover.ts';

export default async function onStop(event: Events['Stop'], hook: Hook): Promise<Outcome> {
  await turnRecorded(hook.session);
  hook.later('usage', (later) => recordUsage(later, event.transcript));
  const since = readTurn(hook, hook.session.id)?.started ?? 0;
  const occasion: Occasion = {
    session: hook.session.id,
    continues: event.subagentsWorking,
    unfinished: event.subagentsWorking ? 'subagents are still working' : undefined,
  };
  const here = skipSaving(hook, hook) ?? (await attempt('save', () => checkAndSave(event, hook, occasion)));
  const outcome = combine(here, await saveOthers(hook, occasion, since));
  if (outcome.block) reopenTurn(hook, hook.session.id);
  return combine(outcome, await attempt('notify', () => alert(event, hook, outcome)));
}

/** Format, lint, verify, save. The work is saved whatever the steps before say, or however they fail. */
async function checkAndSave(event: Events['Stop'], hook: Hook, occasion: Occasion): Promise<Outcome> {
  using work = new TurnWork(hook);
  const handingOver = isHandover(event, hook.env);
  const tidied = await tidy(hook, work, event, handingOver).catch((error): Tidied => ({
    outcome: fault('format', error),
    rewrote: true,
  }));
  if (tidied.rewrote) work.refresh();
  const research = await attempt('research', async () =>
    checkAtStop(hook, { changed: await work.changed(), handingOver }),
  );
  const gated = await verify(event, hook, work, tidied.findings).catch((error): Gated => ({
    outcome: fault('verify', error),
    result: 'not run',
    ran: true,
  }));
  if (gated.ran) work.refresh();
  const saving = await attempt('save', async () => {
    const saved = await work.save({ ...occasion, verified: gated.result });
    return combine(
      tell(hook, saved, (subject) => hook.session.isFirst(subject)),
      reportSecrets(hook, saved),
    );
  });
  return combine(tidied.outcome, research, gated.outcome, saving);
}

async function tidy(hook: Hook, work: TurnWork, event: Events['Stop'], handingOver: boolean): Promise<Tidied> {
  // A formatter must not rewrite a file under a subagent that is editing it.
  return formatChanged(hook, event.subagentsWorking ? [] : await work.ownFiles(), handingOver);
}

async function verify(event: Events['Stop'], hook: Hook, work: TurnWork, lintFindings?: string): Promise<Gated> {
  let checksMayHaveRun = false;
  return runGate(event, hook, {
    sessionChanged: await work.sessionChanged(),
    lintFindings,
    content: () => {
      if (checksMayHaveRun) work.refresh();
      return work.content();
    },
    snapshot: () => {
      checksMayHaveRun = true;
      return work.snapshot();
    },
  });
}

function alert(event: Events['Stop'], hook: Hook, { block, notes = [] }: Outcome): Outcome {
  if (notes.some((note) => note.kind === 'fault' && note.step === 'save')) {
    return notify(hook, { kind: 'failed', detail: 'could not be saved' });
  }
  if (block || !isHandover(event, hook.env)) return {};
  const isFailing = notes.some(
    (note) => note.kind === 'verified' && (note.result === 'failed' || note.result === 'timed out'),
  );
  return notify(
    hook,
    isFailing ? { kind: 'failed', detail: 'finished with failing checks' } : { kind: 'finished', detail: 'finished' },
  );
}
