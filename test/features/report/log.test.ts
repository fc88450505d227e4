import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeEntry } from '../../../lib/core/journal/journal.ts';
import { HOUR } from '../../../lib/core/text/units.ts';
import { sandbox } from '../../support/sandbox.ts';

let box, shop, remove;

beforeAll(() => {
  box = sandbox({ onCleanup: (cleanUp) => (remove = cleanUp) });
  shop = box.project('shop');
  const held = { kind: 'held', path: '\x1B[2J.env', detail: 'a secret' };
  const committed = { kind: 'committed', commit: 'abcdef123456', files: 2, detail: 'Add a cart' };
  [
    [50, 'aaa', shop.dir, 'PreToolUse', [{ kind: 'denied', rule: 'git/force-push', detail: 'git push -f' }]],
    [3, 'aab', shop.dir, 'Stop', [held, committed]],
    [1, 'bbb', '/code/blog', 'Stop', []],
  ].forEach(([hoursAgo, session, project, event, notes]) =>
    writeEntry(box.places, { at: Date.now() - hoursAgo * HOUR, session, project, event, ms: 2.5, notes }),
  );
});
afterAll(() => remove());

test.each([
  ['', 'aaa aab bbb'],
  ['--session aa', 'aaa aab'],
  ['--project blog', 'bbb'],
  ['--project .', 'aaa aab'],
  ['--event stop', 'aab bbb'],
  ['--outcome committed', 'aab'],
  ['--outcome ok', 'bbb'],
  ['--since 1d --until 2h', 'aab'],
  ['--limit 1', 'bbb'],
  ['--limit 0', 'aaa aab bbb'],
])('log %s lists %s', (flags, sessions) => {
  const entries = shop.json('log', ...flags.split(' ').filter(Boolean));
  expect(entries.map(({ session }) => session).join(' ')).toBe(sessions);
});

test('it shows each note, harmlessly, and says what it left out', () => {
  expect(shop.belay('log', '--limit', '2').stdout.replace(/^\d{4}-\S+ \S+/gm, 'TIME')).toBe(
    [
      '1 earlier event not shown. To list all, add: --limit 0',
      'TIME  aab  shop  Stop  held  2.5 ms',
      '  held ?[2J.env: a secret',
      '  committed abcdef1, 2 files: Add a cart',
      'TIME  bbb  blog  Stop  ok  2.5 ms\n',
    ].join('\n'),
  );
});

test.each([
  ['--since', 'soon'],
  ['--until', '2027-02-30'],
  ['--outcome', 'deny'],
  ['--event', 'Halt'],
  ['--limit', 'ten'],
])('%s %s is a usage error', (flag, value) => {
  expect(box.belay('log', flag, value)).toMatchObject({ status: 2, stderr: expect.stringContaining(`${flag} takes`) });
});
