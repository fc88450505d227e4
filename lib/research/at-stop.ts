import type { Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';

export async function checkAtStop(_hook: Hook, _turn: { changed: boolean; handingOver: boolean }): Promise<Outcome> {
  return {};
}
