import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, parseDuration } from '../../lib/text/units.ts';

test.each([
  ['30m', 30 * MINUTE],
  ['26h', 26 * HOUR],
  ['1.5H', 90 * MINUTE],
  ['7d', 7 * DAY],
  ['2w', 14 * DAY],
])('%s is a duration', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(['', '26', 'h', '0h', '-1h', '3y', '1h30m', '1e9d', '2027-01-02'])('%j is not a duration', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});
