import type { Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';
import { usageNotes } from '../session/usage.ts';

export async function recordUsage(hook: Hook, transcript: string | undefined): Promise<Outcome> {
  return { notes: await usageNotes(hook.session, transcript) };
}
