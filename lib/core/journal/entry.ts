export type Verification = 'passed' | 'failed' | 'timed out' | 'not run' | 'partial';

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface Priced {
  costUsd: number;
  tokens: number;
}

/** One thing that happened during an event. `detail` is a short line for people, with no prompt or file content. */
export type Note =
  /** `stack` is there for a crash, as opposed to a failure that belay expects. */
  | { kind: 'fault'; step: string; detail: string; stack?: string }
  | { kind: 'skipped' | 'told' | 'formatted' | 'blocked'; step: string; detail: string }
  | { kind: 'denied' | 'asked' | 'observed'; rule: string; detail: string }
  /**
   * `expected` marks a snapshot that the configuration or the moment called for, which needs nobody's attention.
   * `elsewhere` marks a worktree that the session was not in.
   */
  | {
      kind: 'committed' | 'snapshot';
      commit: string;
      dir?: string;
      files: number;
      detail: string;
      expected?: boolean;
      elsewhere?: true;
    }
  /** Commits that the agent made itself: those after `from`, up to `to`. */
  | { kind: 'own commits'; from: string; to: string; dir: string }
  /** How an unattended turn ended. `refused` counts the tool calls that the client did not run. */
  | { kind: 'unattended'; changed: boolean; asks: boolean; refused: number; afterBlock: boolean }
  | { kind: 'held'; path: string; detail: string }
  /** A private copy was kept of the file that `detail` names. */
  | { kind: 'copied'; step: string; detail: string }
  | { kind: 'verified'; result: Verification; cleared?: true; dir?: string; detail: string }
  | { kind: 'ended'; abnormal: boolean; detail: string }
  | { kind: 'tool'; name: string; failed: boolean; ms?: number }
  /** The session's own totals so far, and what they were at its last such note. */
  | { kind: 'usage'; tokens: Tokens; costUsd?: number; before?: { tokens: Tokens; priced?: Priced } };

/** An entry's outcome is the first of these that it has a note of. */
export const OUTCOMES = [
  'fault',
  'denied',
  'asked',
  'observed',
  'blocked',
  'held',
  'committed',
  'snapshot',
  'skipped',
  'told',
  'formatted',
  'ok',
] as const;

/** The event under which a later session records the end of one that sent no SessionEnd, and what it says. */
export const SWEEP_EVENT = 'Sweep';
export const KILLED = 'was killed or crashed';

/** The step that asks the agent for the state file. Being sent back for it is no failure. */
export const STATE_FILE_STEP = 'state file';

/** What belay journals apart from the client's events. */
export const OWN_EVENTS = [SWEEP_EVENT, 'Recovery', 'Worker', 'save'];

export interface Entry {
  at: number;
  event: string;
  session: string;
  project: string;
  /** The id of the client that sent the event. */
  client?: string;
  outcome: (typeof OUTCOMES)[number];
  /** belay's own time for the event, or 0 for work that was done after the reply. */
  ms: number;
  notes: Note[];
}

export function outcomeOf(notes: Note[]): Entry['outcome'] {
  return OUTCOMES.find((outcome) => notes.some((note) => note.kind === outcome)) ?? 'ok';
}

export function totalTokens({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}

/** Of all results, only `partial` does not speak for itself. */
export function describeVerification(result: string): string {
  return result === 'partial' ? 'passed, but with changes that the commit lacks' : result;
}

export function isFailing(verification = ''): boolean {
  return /^(?:failed|timed out)/.test(verification);
}

/** Saving more without checking it does not make a failure go away. */
export function replacesResult({ result, cleared }: Extract<Note, { kind: 'verified' }>, earlier?: string): boolean {
  return result !== 'not run' || cleared || !isFailing(earlier);
}
