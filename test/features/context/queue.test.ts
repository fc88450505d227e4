import { expect, test } from 'vitest';
import { openTasks } from '../../../lib/features/context/tasks/open-tasks.ts';
import { sandbox } from '../../support/sandbox.ts';

const PROSE = 'Something about how the shop came to be as it is, and what could become of it in a year or two.';

test.each([
  ['numbered headings', '### T-2: a\n1. step\n### ~~T-3: b~~\n## Done\n- [x] c', ['T-2: a']],
  ['status lines', '## a\n**Status:** 🚧 In progress\n## b\n- Status: Done\n- Owner: me', ['a']],
  ['a status under each item', '- a\n  - Status: todo\n- b\n  - Status: shipped', ['a']],
  ['described headings', `## Backlog\n### a\n${PROSE}\n## Done\n### b\n${PROSE}`, ['a']],
  ['a table', '| # | Task | Status |\n|-|-|-|\n| 1 | a | Not started |\n| 2 | b | ✅ |\n| 3 | c | |', ['1 a', '3 c']],
  ['a table that repeats the headings', '| ID | Status |\n|-|-|\n| T-1 | open |\n## T-1 a\nStatus: open', ['T-1 a']],
  ['a table beside boxes', '- [ ] a\n\n| Priority | Feature | Status |\n|-|-|-|\n| low | b | ⏳ Pending |', ['a', 'b']],
  [
    'a status column in another language',
    '| ID | タスク | ステータス |\n|-|-|-|\n| 1 | a | 完了 |\n| 2 | b | 未着手 |',
    ['2 b'],
  ],
  ['the same fields under each heading', '## a\n- Ziel: x\n- Zeit: y\n## b\n- Ziel: z\n- Zeit: y', ['a', 'b']],
  ['emoji', '- ✅ a\n- ⬜ b\n- c ✅\n- 🚧 d', ['⬜ b', '🚧 d']],
  ['only finished items are marked', '- a (done)\n- b\n- DONE: c', ['b']],
  ['words in the box', '- [done] a\n- [in-progress] b\n- [✅] c\n- [cancelled] d', ['[in-progress] b']],
  ['a legend', '## Legend\n- [ ] Open\n- [-] In progress\n## Cart\n- [-] a\n- [x] b', ['[-] a']],
  ['boxes without bullets', '[ ] a\n[x] b\n☐ c', ['a', '☐ c']],
  ['finished headings', '## Phase 1 ✅ COMPLETE\n- [ ] a\n## Cancelled\n- [ ] b\n## ✅ Tasks\n- [ ] c', ['c']],
  ['"Complete" as a verb', '## Complete the checkout\n- a\n## Complete\n- b', ['a']],
  ['labels for headings', '**Done**\n- a\n\nTo do:\n- b', ['b']],
  ['plain tasks beside ticked ones', '## Backlog\n- a\n## Bugs\n- None yet!\n## Notes\n- b\n## Done\n- [x] c', ['a']],
  ['colour codes', '\x1B[32m- [ ] a\x1B[0m\n- \x1B[1m[x]\x1B[0m b', ['a']],
])('tasks with %s', (_, markdown, tasks) => {
  const { lines, total, doubt } = openTasks(markdown);
  expect(lines.filter((line) => line.startsWith('- '))).toEqual(tasks.map((task) => `- ${task}`));
  expect([total, doubt]).toEqual([tasks.length, undefined]);
});

test.each([
  ['prose', `## Updates\n${PROSE}`],
  ['an unknown status', '| Task | Status |\n|-|-|\n| a | purple |'],
  ['unmarked bullets beside ticked ones', '## Cart\n- [x] a\n## Totals\n- b'],
  ['bullets under a description', `## Port\n${PROSE}\n- main.py\n- config.yml`],
  ['quoted boxes', '> - [ ] a\n\n## Done\n- b'],
])('belay cannot tell with %s', (_, markdown) => {
  expect(openTasks(markdown).doubt).toBeDefined();
});

test('a manual is passed over, and a file that cannot be read as tasks is quoted without a count', () => {
  const files = { 'QUEUE.md': '# The job queue\n\n- Jobs get three retries\n', 'TODO.md': `## Updates\n${PROSE}` };
  const project = sandbox().project('project', { files });
  expect(project.belay('context').stdout).toMatch(/## Tasks in TODO.md\nbelay cannot tell[^]+how the shop came/);
  project.write({ 'TASKS.md': PROSE, 'TODO.md': '- [ ] a\n## Cancelled\n- [ ] b' });
  expect(project.belay('context').stdout).toMatch(
    /1 open task in TODO.md\n\(TASKS.md may hold.*\n.*1 unticked item.*\n- a/,
  );
});
