import type { Events } from '../host/events.ts';
import type { Verification } from '../journal/entry.ts';
import type { Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';

export interface Work {
  /** Whether this session has changed anything in the worktree, in this turn or an earlier one. */
  sessionChanged: boolean;
  /** Names the worktree's exact content, held-back files included, as it is at the time of the call. */
  content: () => Promise<string>;
  lintFindings?: string;
  /** Makes the work safe. Call it before a check runs. */
  snapshot: () => Promise<void>;
}

export interface Gated {
  outcome: Outcome;
  result: Exclude<Verification, 'partial'>;
  /** Whether any command ran, and so may have changed files. */
  ran: boolean;
}

export async function runGate(_event: Events['Stop'], _hook: Hook, _work: Work): Promise<Gated> {
  return { outcome: {}, result: 'not run', ran: false };
}
