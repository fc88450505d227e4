import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { recordOf } from '../../../lib/core/state/store.ts';
import { sandbox } from '../../support/sandbox.ts';

test('a log that is read in parts gives what it gives when read whole', () => {
  const record = recordOf(sandbox(), 'calls', { session: 'one' });
  const steps = [
    () => record.append({ at: 1 }),
    () => appendFileSync(record.path, '\n{"v":1,'),
    () => appendFileSync(record.path, '"at":2}\n'),
    () => record.append({ at: 3 }),
    () => (record.remove(), [4, 5, 6, 7].forEach((at) => record.append({ at }))),
    () => record.remove(),
  ];
  let log = { text: '', records: [] };
  const seen = steps.map((step) => {
    step();
    log = record.readOn(log);
    return log.records.map(({ at }) => at);
  });
  expect(seen).toEqual([[1], [1], [1, 2], [1, 2, 3], [4, 5, 6, 7], []]);
});
