import type { HookContext } from '../lib/core/hook/context.ts';
import { prune } from '../lib/features/save/worktree/prune.ts';
import { attempt, combine, type Outcome } from '../lib/core/hook/outcome.ts';
import { trustAtFirstSight } from '../lib/core/project/strangers.ts';
import { endOrphans } from '../lib/core/system/orphans.ts';
import { sweep } from '../lib/features/cleanup/sweep.ts';
import { dropUnwanted } from '../lib/features/context/handover/keep.ts';

const CHORES = { trust: trustAtFirstSight, handover: dropUnwanted, prune, sweep, orphans: endOrphans };

/** What follows a session's start. It is loaded only after the reply. */
export async function keepHouse(hook: HookContext): Promise<Outcome> {
  return combine(
    ...(await Promise.all(Object.entries(CHORES).map(([step, chore]) => attempt(step, () => chore(hook))))),
  );
}
