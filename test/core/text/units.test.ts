import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, parseDuration, parseMoment, roughly } from '../../../lib/core/text/units.ts';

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

test.each([
  ['2h', new Date(2027, 0, 8, 5)],
  ['today', new Date(2027, 0, 8)],
  ['yesterday', new Date(2027, 0, 7)],
  ['2027-01-02', new Date(2027, 0, 2)],
  ['2027-01-02 09:30', new Date(2027, 0, 2, 9, 30)],
  ['2027-13-02', undefined],
  ['2027-02-30', undefined],
])('%s as a moment is %s', (text, date) => {
  expect(parseMoment(text, new Date(2027, 0, 8, 7).getTime())).toBe(date?.getTime());
});

test('large amounts keep three digits', () => {
  expect([0, 950, 12_345, 999_999, 4_500_000].map(roughly)).toEqual(['0', '950', '12.3k', '1M', '4.5M']);
});
