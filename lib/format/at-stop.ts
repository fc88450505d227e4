import type { Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';

export interface ChangedFile {
  /** Absolute, and inside the hook's project. */
  path: string;
  /** Its text as the turn began, or null if it is new. */
  original: () => Promise<string | null>;
}

export interface Tidied {
  outcome: Outcome;
  rewrote: boolean;
  /** Lint findings for the agent, as `file:line rule message` lines. */
  findings?: string;
}

/** `handingOver` is false while the agent is still at work, so what was put off is not yet due. */
export async function formatChanged(_hook: Hook, _files: ChangedFile[], _handingOver: boolean): Promise<Tidied> {
  return { outcome: {}, rewrote: false };
}
