import { join } from 'node:path';
import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyHunks, readPatch, revertHunks } from '../../../lib/core/text/patch.ts';
import { CODEX_BIN, hasCodex, patchText } from '../../support/codex.ts';
import { sandbox } from '../../support/sandbox.ts';

const textOf = (lines) => lines.map((line) => `${line}\n`).join('');

function patchBetween(before, after, context) {
  const { hunks } = structuredPatch('f', 'f', before, after, '', '', { context });
  return patchText('*** Update File: f', ...hunks.flatMap(({ lines }) => ['@@', ...lines]));
}

test('a patch gives each file that it adds, changes, moves and deletes', () => {
  const patch = patchText(
    '  *** Add File: new name.txt ',
    '+*** Delete File: quoted',
    '*** Delete File: gone',
    '*** Update File: old',
    '*** Move to: new',
    '@@ class A',
    ' *** Delete File: context',
    '-a',
    '+b',
    '*** End of File',
  );
  expect(readPatch(patch.replaceAll('\n', '\r\n'), (path) => `/p/${path}`)).toEqual([
    { kind: 'write', path: '/p/new name.txt', content: '*** Delete File: quoted\n' },
    { kind: 'delete', path: '/p/gone' },
    {
      kind: 'patch',
      path: '/p/new',
      from: '/p/old',
      hunks: [{ below: 'class A', lines: [' *** Delete File: context', '-a', '+b'], isLast: true }],
    },
  ]);
});

test('reverting gives the text from before', () => {
  const lines = fc.subarray([...'abcdefghijklmnop'], { minLength: 1 });
  fc.assert(
    fc.property(lines, lines, (...both) => {
      const [before, after] = both.map(textOf);
      expect(revertHunks(after, readPatch(patchBetween(before, after, 3))[0].hunks)).toBe(before);
    }),
    { seed: 7 },
  );
});

test.skipIf(!hasCodex)('the new text is what the real Codex writes', () => {
  const box = sandbox({ install: false });
  const apply = (before, patch) => {
    const { status } = box.write({ f: before }).run(join(CODEX_BIN, 'codex'), ['--codex-run-as-apply-patch', patch]);
    expect(status).toBe(0);
    expect(applyHunks(before, readPatch(patch)[0].hunks)).toBe(box.read('f'));
  };
  apply('a\n  b — c\nx\nb\nx\n', patchText('*** Update File: f', '@@', '-b - c', '+d', '@@ b', '-x', '+y'));
  apply('x\nx\n', patchText('*** Update File: f', '-x', '+y', '*** End of File'));
  apply('x', patchText('*** Update File: f', '@@', '+y'));
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', '  d', '}', 'é'), { minLength: 1, maxLength: 20, size: 'max' });
  fc.assert(
    fc.property(lines, lines, (...both) => {
      const [before, after] = both.map(textOf);
      fc.pre(before !== after);
      apply(before, patchBetween(before, after, 1));
    }),
    { seed: 7, numRuns: 40 },
  );
});
