import type { Verification } from '../../core/journal/entry.ts';
import type { Facts } from '../../core/verdict/facts.ts';
import type { PolicyConfig } from '../../core/verdict/rule.ts';
import type { Failure } from './failure.ts';
import { isMidWork, type StopSigns } from './handover.ts';

export const MOST_BLOCKS = 3;

export interface GateVerdict {
  action: 'wait' | 'pass' | 'block' | 'let go' | 'remind';
  result: Exclude<Verification, 'partial'>;
  /** Why it lets go before the last block. */
  inVain?: 'unchanged' | 'inherited';
}

type Signs = Pick<Failure, 'signs' | 'timedOut'>;

/** What the gate found out. A replay has none of it, and finds the recorded facts instead. */
export interface Found {
  attended?: boolean;
  lint?: Signs;
  command?: Signs;
  blocks?: number;
  givenUpOn?: string[];
  /** All the session's work here has been checked before. */
  settled?: boolean;
  /** The agent was last sent back for these very failures. */
  repeated?: boolean;
  /** The files are as they were then. */
  unchanged?: boolean;
  /** The command failed in this way before the session began. */
  inherited?: boolean;
}

export function decideGate(stop: StopSigns, facts: Facts, { verify }: PolicyConfig, found: Found = {}): GateVerdict {
  const attended = facts.ask('a person is there', () => found.attended ?? false);
  if (isMidWork(stop, attended)) return { action: 'wait', result: 'not run' };

  const failureOf = (what: string, failure?: Signs) =>
    facts.ask(`failure of ${what}`, () => (failure ? { signs: failure.signs, timedOut: failure.timedOut } : null));
  const hasCommands = verify.run.length > 0;
  const failures = [
    failureOf('lint', found.lint),
    hasCommands ? failureOf(verify.run.join('; '), found.command) : null,
  ].filter((failure) => failure !== null);
  if (failures.length === 0) return { action: 'pass', result: hasCommands ? 'passed' : 'not run' };

  const result = failures.some(({ timedOut }) => timedOut) ? 'timed out' : 'failed';
  const givenUpOn = facts.ask('failures given up on', () => found.givenUpOn ?? []);
  const is = (sign: 'settled' | 'repeated' | 'unchanged' | 'inherited') =>
    facts.askIfUnusual<boolean>(`the failure is ${sign}`, false, () => found[sign] ?? false);
  if (failures.every(({ signs }) => signs.every((sign) => givenUpOn.includes(sign))) || is('settled')) {
    return { action: 'remind', result };
  }
  const inVain = is('repeated') && (['inherited', 'unchanged'] as const).find(is);
  if (inVain) return { action: 'let go', result, inVain };
  const blocks = facts.ask('blocks in this turn', () => found.blocks ?? 0);
  return { action: blocks < MOST_BLOCKS ? 'block' : 'let go', result };
}
