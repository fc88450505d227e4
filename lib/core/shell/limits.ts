import { Problem } from '../system/errors.ts';
import { MEGABYTE } from '../text/units.ts';

/** A command that the model cannot follow. The message names the cause, and `instead` the way out. */
export class Unreadable extends Problem {
  readonly instead: string;

  constructor(message: string, instead = 'Split it into smaller commands, or put it in a script file.') {
    super(message);
    this.instead = instead;
  }
}

const LIMITS = {
  length: [MEGABYTE, 'a size of 1 MB'],
  nesting: [64, '64 levels of nesting'],
  braces: [4096, '4,096 words from one brace expansion'],
  steps: [50_000, '50,000 steps, counting each round of a loop'],
  text: [32 * MEGABYTE, '32 MB of expanded text'],
} as const;

export function checkLimit(name: keyof typeof LIMITS, amount: number): void {
  const [most, words] = LIMITS[name];
  if (amount > most) throw new Unreadable(`The command is over the limit of ${words}.`);
}
