import { expect, test } from 'vitest';
import { createSystem } from '../../../lib/core/system/system.ts';
import { isHandover } from '../../../lib/features/verify/handover.ts';

const hands = (lastMessage, attended = '1', subagentsWorking = false) =>
  isHandover({ lastMessage, subagentsWorking }, createSystem({ CLAUDE_CODE_SESSION_ATTENDED: attended }));

const QUESTIONS = [
  'Should the discount apply before or after tax?',
  'There are two config files. Which one is live?',
  'Which store do you want?\n\n1. Postgres\n2. SQLite',
  'Before I go on:\n- Is the API public?\n- May I drop the old column?',
  "I haven't changed the schema yet. **May I drop the column?** It holds 12 rows.",
  'Is the migration done on your side?',
  'どちらを使いますか？',
];

test.each(QUESTIONS)('%j only asks', (message) => {
  expect(hands(message)).toBe(false);
});

test.each([
  '',
  'Done.',
  'Implemented. Shall I open a PR?',
  "I've added the endpoint. Do you want docs for it too?",
  'The parser now handles empty input. Want me to look at the lexer?',
  'All tests pass. What next?',
  '## Summary\n- Renamed the module\n\nDoes that look right?',
  'The feature is complete — should the flag default to on?',
  'Want me to commit this?',
  'Why did it fail? The cache was stale.\n\nIt is cleared on each start.',
  'Use `user?.name ?? ""` there.',
  'See https://example.com/docs?page=2',
])('%j hands over', (message) => {
  expect(hands(message)).toBe(true);
});

test('with nobody there to answer, a question is a handover', () => {
  expect(QUESTIONS.filter((message) => !hands(message, '0'))).toEqual([]);
});

test('waiting for subagents is never a handover', () => {
  expect(hands('Done.', '0', true)).toBe(false);
});
