import { relative } from 'node:path';
import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import type { Events } from '../../core/host/events.ts';
import { isSealed } from '../../core/seal/location.ts';
import { realPath } from '../../core/system/files.ts';
import { isInside } from '../../core/system/paths.ts';
import { mapLimited } from '../../core/system/waiting.ts';

/** The checks are loaded on demand, since most projects have neither a seal nor a pipeline. */
export async function checkAfterTool({ call, written }: Events['PostToolUse'], hook: HookContext): Promise<Outcome> {
  if (call.kind === 'shell') return isSealed(hook) ? (await import('./seal-alarm.ts')).sealAlarm(hook, 'quick') : {};
  const { pipeline } = hook.config.research;
  const paths = written.map(({ path }) => realPath(path)).filter((path) => isInside(path, hook.project.dir));
  if (!pipeline || paths.length === 0) return {};
  const { checkWritten } = await import('./feedback.ts');
  return combine(
    ...(await mapLimited(paths, 1, async (path) => checkWritten(hook, pipeline, relative(hook.project.dir, path)))),
  );
}
