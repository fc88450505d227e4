// Since when each failure has stood in a worktree, so that a session is not blamed for what it found.
import type { Workspace } from '../../core/project/workspace.ts';
import { recordOf } from '../../core/state/store.ts';
import { CANNOT_WRITE, unless } from '../../core/system/errors.ts';
import type { Failure } from './failure.ts';

type Failing = { since: Record<string, number> };

/** After each run of the checks. Without a failure they passed. */
export function noteResult(workspace: Workspace, failure?: Failure): void {
  const record = recordOf<Failing>(workspace, 'failing');
  const known = record.read()?.since;
  const since = Object.fromEntries(failure?.signs.map((sign) => [sign, known?.[sign] ?? workspace.now()]) ?? []);
  if (failure ?? known) unless(CANNOT_WRITE, () => (failure ? record.write({ since }) : record.remove()));
}

/** When the last part of this failure was first seen, if that was before `began`. */
export function failingSince(workspace: Workspace, { signs }: Failure, began: number): number | undefined {
  const known = recordOf<Failing>(workspace, 'failing').read()?.since;
  const since = Math.max(...signs.map((sign) => known?.[sign] ?? Infinity));
  return since < began ? since : undefined;
}
