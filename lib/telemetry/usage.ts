import type { Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';

export async function recordUsage(_hook: Hook, _transcript: string | undefined): Promise<Outcome> {
  return {};
}
