import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LOG_START, recordOf } from '../../../lib/core/state/store.ts';
import { sandbox } from '../../support/sandbox.ts';

test('a log that is read in parts gives each line once, and tells when it is another log', () => {
  const record = recordOf(sandbox(), 'calls', { session: 'one' });
  const steps = [
    () => record.append({ at: 1 }),
    () => appendFileSync(record.path, '\n{"v":1,'),
    () => appendFileSync(record.path, '"at":2}\n'),
    () => record.append({ at: 3 }),
    () => (record.remove(), [4, 5, 6, 7].forEach((at) => record.append({ at }))),
    () => {},
    () => record.remove(),
  ];
  let bookmark = LOG_START;
  const seen = steps.map((step) => {
    step();
    const read = record.readOn(bookmark);
    bookmark = read?.bookmark ?? LOG_START;
    return read?.added.map(({ at }) => at);
  });
  expect(seen).toEqual([[1], [], [2], [3], undefined, [4, 5, 6, 7], undefined]);
});
