import { basename } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { messageFor, parseAutoCommit, subjectAfter } from '../../../lib/core/git/auto-commit.ts';

const MODES = { add: ['000000', '100644'], update: ['100644', '100644'], remove: ['100644', '000000'] };
const file = fc.record({
  verb: fc.constantFrom(...Object.keys(MODES)),
  name: fc.constantFrom('a.ts', 'src/b.ts', 'add', 'x:y'),
});
const changeOf = ({ verb, name }) => ({
  path: name,
  before: { mode: MODES[verb][0] },
  after: { mode: MODES[verb][1] },
});

test('what is written is read back', () => {
  const roundTrip = fc.property(
    fc.uniqueArray(file, { minLength: 1, maxLength: 3, selector: ({ name }) => name }),
    fc.constantFrom('', 'chore: ', '[bot] ', "chore: before the agent's turn: "),
    fc.constantFrom({ session: 'one', verified: 'timed out' }, { before: 'two' }),
    (files, lead, marks) => {
      const read = parseAutoCommit(messageFor(subjectAfter(lead, files.map(changeOf)), marks));
      expect(read).toMatchObject(marks);
      expect(read.files.map(({ verb, name }) => `${verb} ${basename(name)}`).sort()).toEqual(
        files.map(({ verb, name }) => `${verb} ${basename(name)}`).sort(),
      );
    },
  );
  fc.assert(roundTrip, { seed: 20270102 });
});
