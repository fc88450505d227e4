import type { Outcome } from '../../core/hook/outcome.ts';
import type { Hook } from '../../core/session/session.ts';
import { usageNotes } from '../../core/session/usage.ts';

export async function recordUsage(hook: Hook, transcript: string | undefined): Promise<Outcome> {
  return { notes: await usageNotes(hook.session, transcript) };
}
