import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, type Outcome } from '../../core/hook/outcome.ts';
import { clientWithId } from '../../core/host/clients.ts';
import { KILLED, SWEEP_EVENT } from '../../core/journal/entry.ts';
import { pruneJournal, writeEntry } from '../../core/journal/journal.ts';
import { allSessions, isRunning, lifeOf, type Life } from '../../core/session/life.ts';
import { removeScratch } from '../../core/session/scratch.ts';
import type { Session } from '../../core/session/session.ts';
import { recordUsage } from '../../core/session/usage.ts';
import { RECORDS } from '../../core/state/records.ts';
import { removeExpired } from '../../core/state/remove.ts';
import { lstatOf } from '../../core/system/files.ts';
import { DAY } from '../../core/text/units.ts';

/** Clears up after sessions that crashed, and drops old records. */
export async function sweep(hook: HookContext): Promise<Outcome> {
  pruneJournal(hook.places, hook.now());
  const outcomes: Outcome[] = [];
  for (const session of allSessions(hook.places).filter(({ id }) => id !== hook.session.id)) {
    outcomes.push(await attempt('sweep', () => sweepAfter(session, hook)));
    await yieldToOthers();
  }
  return combine(...outcomes, await attempt('sweep', () => removeExpired(hook.places, hook.now())));
}

async function sweepAfter(session: Session, hook: HookContext): Promise<void> {
  const folder = lstatOf(session.folder);
  if (!folder?.isDirectory()) return;
  const idle = hook.now() - folder.mtimeMs;
  const life = lifeOf(session);
  // Where the client's process is not known, only a long silence shows that it is gone.
  const isOver = life?.ended || (life?.client ? !isRunning(life, hook.now()) : idle > DAY);
  if (!isOver) return;

  await removeScratch(hook.places, session.id);
  if (life && !life.ended && idle <= RECORDS.session.lasts * DAY) await recordDeath(session, life, hook);
}

async function recordDeath(session: Session, life: Life, { places, now }: HookContext): Promise<void> {
  // Two sessions may start at once. The life record is left alone, since a resume may be rewriting it.
  if (!session.isFirst(`death after ${life.started}`)) return;
  const usage = await attempt('usage', () =>
    recordUsage({ session, client: clientWithId(life.clientId) }, life.transcript),
  );
  writeEntry(places, {
    at: now(),
    event: SWEEP_EVENT,
    session: session.id,
    project: life.project,
    client: life.clientId,
    ms: 0,
    notes: [{ kind: 'ended', abnormal: true, detail: KILLED }, ...(usage.notes ?? [])],
  });
}
