import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openFence } from '../../../lib/core/text/fences.ts';
import { layOut } from '../../../lib/features/context/sections.ts';
import { cutState } from '../../../lib/features/context/state-cut.ts';

const WORK = 'Worked on the cart.\n'.repeat(25);
const log = (entry) => Array.from({ length: 20 }, (_, n) => entry(String(n + 1).padStart(2, '0')));
const cut = (body, room = 2000) => layOut([{ title: 'State', body, rest: 'in S.md', share: 1, cut: cutState }], room);
const dated = log((day) => `## 2026-03-${day}\n\n${WORK}\n### Next\n\nstep ${day}\n\n`);

test.each([
  [
    'numbered sessions',
    `${log((n) => `## Session ${n}\n\n${WORK}\n`).join('')}## Next steps\n\nRound`,
    ['Round', 'Session 20'],
    'Session 01',
  ],
  ['the newest last', dated.join(''), ['2026-03-20', 'step 20'], 'step 01'],
  ['the newest first', dated.toReversed().join(''), ['2026-03-20', 'step 20'], 'step 01'],
  ['written dates', log((day) => `## March ${day}, 2026\n\n${WORK}\n`).join(''), ['March 20'], 'March 01'],
  [
    'a blocker in the middle',
    `## A\n${WORK.repeat(9)}## Blocked\nNo key\n## B\nfirst\n${WORK.repeat(9)}`,
    ['No key'],
    WORK.repeat(4),
  ],
  [
    'a label for a heading',
    `## A\n${WORK.repeat(9)}\n**Next steps:** round\n\n## B\n${WORK.repeat(9)}`,
    ['round'],
    WORK.repeat(4),
  ],
  ['dated lines', log((day) => `- 2026-03-${day} ${'word '.repeat(40)}\n`).join(''), ['2026-03-20'], '2026-03-05'],
])('a long state file: %s', (_, text, kept, dropped) => {
  const shown = cut(text);
  for (const words of kept) expect(shown).toContain(words);
  expect(shown).not.toContain(dropped);
  expect(shown).toMatch(/\(Cut by section. The rest is in S.md.\)$/);
});

test('a cut fits its room and leaves no fence open', () => {
  const line = fc.constantFrom('```', '~~~~', '## Next', '## Log', '# 2026-01-02', '', WORK, 'x'.repeat(900));
  fc.assert(
    fc.property(fc.array(line, { size: 'medium' }), fc.integer({ min: 300, max: 3000 }), (lines, room) => {
      const shown = cut(lines.join('\n'), room);
      expect(shown.length).toBeLessThanOrEqual(room);
      expect(openFence(shown)).toBeUndefined();
    }),
  );
});
