import type { HookContext } from '../../core/hook/context.ts';
import { attempt, combine, type Outcome } from '../../core/hook/outcome.ts';
import { forgetTurn, turnsIn, type Turn } from '../../core/ownership/turns.ts';
import { alarmOf, readHealth, updateHealth } from '../../core/saving/health.ts';
import { isRunning } from '../../core/session/life.ts';
import { joinLines } from '../../core/text/shape.ts';

/** Snapshots what killed sessions left, and says how the last one ended and whether saving is failing. */
export async function recoverAtStart(hook: HookContext): Promise<Outcome> {
  const news = [readHealth(hook).untold];
  updateHealth(hook, () => ({ untold: undefined }));
  const gone = turnsIn(hook).filter((turn) => !isRunning(turn, hook.now()));
  const recoverTurn = async (turn: Turn) => {
    // Loaded only now: most sessions start with nothing to recover.
    if (turn.open) news.push(await (await import('./endings.ts')).recover(hook, turn));
    forgetTurn({ ...hook, project: { ...hook.project, dir: turn.dir } }, turn.session);
  };
  const faults: Outcome[] = [];
  for (const turn of gone) faults.push(await attempt('recovery', () => recoverTurn(turn)));
  // This session may be one of them, resumed. Its last call is not still running.
  if (gone.some(({ session }) => session === hook.session.id)) hook.session.record('calls').remove();
  const alarm = alarmOf(hook);
  const lines = [...news.slice(-3), alarm && `${alarm} The work is in snapshots; belay doctor has more.`];
  const text = joinLines(lines.map((line) => line && `belay: ${line}`));
  return combine(
    { agent: text, person: text, notes: text ? [{ kind: 'told', step: 'save', detail: text }] : [] },
    ...faults,
  );
}
