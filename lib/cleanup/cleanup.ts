import type { Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';

export function prepareScratch(_hook: Hook): Outcome {
  return {};
}

export async function cleanUp(_hook: Hook): Promise<Outcome> {
  return {};
}

/** Clears up after sessions that crashed, and drops old session records and journal days. */
export async function sweep(_hook: Hook): Promise<Outcome> {
  return {};
}
