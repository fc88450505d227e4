import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import type { Events } from '../../core/host/events.ts';
import { callsOf } from '../../core/ownership/calls.ts';
import { isSealed } from '../../core/seal/location.ts';
import { recordOf } from '../../core/state/store.ts';
import { isInside } from '../../core/system/paths.ts';
import { mayBeOutput } from './scripts/paths.ts';

/** The checks are loaded on demand, since most projects have neither a seal nor a pipeline. */
export async function checkAfterTool({ call }: Events['PostToolUse'], hook: HookContext): Promise<Outcome> {
  const mayBreakSeal = call.kind === 'shell' && isSealed(hook);
  const seal = mayBreakSeal ? await (await import('./seal-alarm.ts')).sealAlarm(hook, 'quick') : {};
  const since = hook.config.research.pipeline === undefined ? undefined : writingSince(hook);
  if (since === undefined) return seal;
  return combine(seal, await (await import('./feedback.ts')).reviewExhibits(hook, since, false));
}

/** When the call that has just ended began, if it may have written something that the rules follow. */
function writingSince(hook: HookContext): number | undefined {
  const { session, project, arrived, now } = hook;
  const hasRecord = recordOf(hook, 'exhibits').exists();
  // An edit to a script is judged at Stop, against what was on record before it.
  const matters = (path: string) => !hasRecord || mayBeOutput(path);
  const here = callsOf(session, now()).filter(
    ({ to, files, paths, anywhereIn }) =>
      to >= arrived &&
      to < Infinity &&
      [...files.filter(matters), ...paths, ...anywhereIn].some((path) => isInside(path, project.dir)),
  );
  return here.length > 0 ? Math.min(...here.flatMap(({ from, stamps = [] }) => [from, ...stamps])) : undefined;
}
