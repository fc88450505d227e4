import { parseMoment } from '../../core/text/units.ts';
import { UsageError } from './command.ts';

export function momentOption(flag: string, text: string, now: number): number {
  const moment = parseMoment(text, now);
  if (moment !== undefined) return moment;
  throw new UsageError(`${flag} takes a time such as 12h, 7d, yesterday or "2027-01-02 09:30", not "${text}".`);
}
