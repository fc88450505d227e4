import { expect, test } from 'vitest';
import { commitLineOf, summaryOfClosing } from '../../../lib/features/save/message/closing-words.ts';

test.each([
  'Commit: fix(cart): round totals',
  '**Commit:** fix(cart): round totals',
  '**Commit**: `fix(cart): round totals`',
  '**Commit: fix(cart): round totals**',
  '`Commit: fix(cart): round totals`',
  'Commit: `fix(cart): round totals`.',
  '- commit: "fix(cart): round totals"\r\n',
  'Commit message: “fix(cart): round totals”',
  'Commit: none\n\nCommit: fix(cart): round totals\n\nAnything else?',
  'Committed the first half.\n\nCommit: fix(cart): round totals',
  'Commit: fix(cart): round totals\n```\nCommit: an example\n```',
])('reads the subject in %j', (closing) => {
  expect(commitLineOf(closing)).toEqual({ kind: 'subject', subject: 'fix(cart): round totals' });
});

test.each(['`a` replaces `b`', 'none of the carts overflow', 'defaced pages are restored'])(
  'keeps %j whole',
  (subject) => {
    expect(commitLineOf(`Commit: ${subject}`)).toEqual({ kind: 'subject', subject });
  },
);

test.each(['Commit: none', '**Commit:** None.', 'Commit: `none` (only a trial)', '`Commit: none`'])(
  '%j asks for no commit',
  (closing) => expect(commitLineOf(closing)).toEqual({ kind: 'none' }),
);

test.each([
  '',
  'Commit:',
  'Commit: SUBJECT',
  'Commit: a1b2c3d',
  '**Commit:** `a1b2c3d` fix foo',
  'Commit: [a1b2c3d](https://example.com)',
  '- **Commit:** the message has a footer now',
  'Committed it.\nCommit: fix foo\nTwo files changed.',
  '````\n```\nCommit: fix foo\n```\n````',
  'End with Commit: fix foo',
])('%j gives no subject', (closing) => expect(commitLineOf(closing)).toBeUndefined());

test.each([
  ["Done! I've fixed the rounding of cart totals.\n\n- `a.txt` now holds two", 'fix the rounding of cart totals'],
  ['Tests pass. Dropped the legacy tax table, so startup is faster.', 'drop the legacy tax table'],
  ['Done — renamed `sum` to `total` in `src/cart/cart.ts:12`.', 'rename sum to total in cart.ts'],
  ['Simplified the **coupon parser** (twice) and pushed.', 'simplify the coupon parser'],
  ['Added a "Ship; then bill" button.', 'add a "Ship; then bill" button'],
  [
    'I added a retry loop to the invoice mailer for days of unusually slow relay answers.',
    'add a retry loop to the invoice mailer',
  ],
])('summarises %j', (closing, summary) => expect(summaryOfClosing(closing)).toBe(summary));

test.each([
  'Done.',
  'Fixed it.',
  'Fixed the remaining issues.',
  'Updated `cart.ts`.',
  'I made these:\n\n- Added a coupon field\n- Removed the tax table',
  'I have not fixed the rounding of totals.',
  'Created a pull request for the cart work.',
  '```\nFixed the rounding of totals.\n```',
])('finds no summary in %j', (closing) => expect(summaryOfClosing(closing)).toBeUndefined());

test.each([' ', '`', '*', 'Commit: "', 'Added a (', '\n'])('gets through a megabyte of %j', (piece) => {
  const closing = piece.repeat(1e6 / piece.length);
  expect([commitLineOf(closing), summaryOfClosing(closing)]).toEqual([undefined, undefined]);
});
