import { relative } from 'node:path';
import type { HookContext } from '../../core/hook/context.ts';
import type { Outcome } from '../../core/hook/outcome.ts';
import type { Events } from '../../core/host/events.ts';
import { isSealed } from '../../core/seal/location.ts';
import { realPath } from '../../core/system/files.ts';
import { isInside } from '../../core/system/paths.ts';

/** The checks are loaded on demand, since most projects have neither a seal nor a pipeline. */
export async function checkAfterTool({ call, failed }: Events['PostToolUse'], hook: HookContext): Promise<Outcome> {
  if (call.kind === 'shell') return isSealed(hook) ? (await import('./seal-alarm.ts')).sealAlarm(hook, 'quick') : {};
  const { pipeline } = hook.config.research;
  if (!pipeline || failed || !('path' in call)) return {};
  const path = realPath(call.path);
  if (!isInside(path, hook.project.dir)) return {};
  return (await import('./feedback.ts')).checkWritten(hook, pipeline, relative(hook.project.dir, path));
}
