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
  ['remarks beside boxes', `## Why\n${PROSE}\n## Cart\n- [ ] a\n- Target: 30 ms\n## Notes\n- b`, ['a']],
  ['bullets in groups', '- Cart\n  - a\n- Totals\n  - b', ['a', 'b']],
  [
    'a status column in another language',
    '| ID | タスク | ステータス |\n|-|-|-|\n| 1 | a | 完了 |\n| 2 | b | 未着手 |',
    ['2 b'],
  ],
  ['the same fields under each heading', '## a\n- Ziel: x\n- Zeit: y\n## b\n- Ziel: z\n- Zeit: y', ['a', 'b']],
  ['a table under an open heading', '## Next\n| Was | Wann |\n|-|-|\n| a | Mai |\n## Done\n- b', ['a']],
  ['a table of ids with an empty row', '| ID | 功能 |\n|-|-|\n| 7 | a |\n| — | 尚無 |', ['7 a']],
  ['an indented file', '    1) a\n    2) b', ['a', 'b']],
  ['boxes indented under labels', 'Easy:\n    - [ ] a\n    - [x] b\nHard:\n\n\t- [ ] c', ['a', 'c']],
  ['emoji', '- ✅ a\n- ⬜ b\n- c ✅\n- 🚧 d', ['⬜ b', '🚧 d']],
  ['only finished items are marked', '- a (done)\n- b\n- DONE: c', ['b']],
  ['words in the box', '- [done] a\n- [in-progress] b\n- [✅] c\n- [cancelled] d', ['[in-progress] b']],
  ['a legend', '## Legend\n- [ ] Open\n- [-] In progress\n## Cart\n- [-] a\n- [x] b', ['[-] a']],
  ['boxes without bullets', '[ ] a\n[x] b\n☐ c', ['a', '☐ c']],
  ['finished headings', '## Phase 1 ✅ COMPLETE\n- [ ] a\n## Cancelled\n- [ ] b\n## ✅ Tasks\n- [ ] c', ['c']],
  ['"Complete" as a verb', '## Complete the checkout\n- Add a\n## Complete\n- b', ['Add a']],
  ['labels for headings', '**Done**\n- a\n\nTo do:\n- b', ['b']],
  ['plain tasks beside ticked ones', '## Backlog\n- a\n## Bugs\n- None yet!\n## Notes\n- b\n## Done\n- [x] c', ['a']],
  ['a legend of backticked boxes', '- `[ ]` open\n- `[~]` ongoing\n- `[x]` shipped\n## Cart\n- [~] a', ['[~] a']],
  ['a legend that cancels', '`[-]` cancelled\n\n- [-] a\n- [ ] b', ['b']],
  ['tasks named as a status', '- [ ] Testing\n- [x] Review', ['Testing']],
  ['arrows and dashes for bullets', '-> a\n-- b\n• c\n-d', ['a', 'b', 'c', 'd']],
  ['an arrow beside bullets', '- a\n\n-> see the wiki\n\n- b', ['a', 'b']],
  ['a tag that says done', '- a #done\n- b\n- c --- finished', ['b']],
  ['an introduction', 'What needs to be done:\n- Drop sass\n  - slow\n- b', ['Drop sass', 'b']],
  ['what remains', '## Current state\n- builds\n## What remains\n- a\n## How to run\n- npm start', ['a']],
  ['numbered lines for headings', 'Task 1.1: a\n- Start: x\n\nTask 1.2: b\n- Start: y', ['Task 1.1: a', 'Task 1.2: b']],
  ['a tag in brackets', '- [ ] a\n## Notes\n- [P] runs in parallel', ['a']],
  ['colour codes', '\x1B[32m- [ ] a\x1B[0m\n- \x1B[1m[x]\x1B[0m b', ['a']],
  ['only a title and an empty list', '# Shop\n## Backlog', []],
  ['a box in inline code', 'Write `- [ ] task` for each.\n\n- [ ] a', ['a']],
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
  ['bullets under a numbered heading', '## 1. Port the cart\n- main.py\n- config.yml'],
  ['a short bullet over others', '- Dark mode\n  - grey\n  - black\n- Round the totals'],
  ['a heading that a table may call finished', '| Task | Status |\n|-|-|\n| Cart | done |\n## Task 1: Cart'],
  ['a remark after a ticked list', `## To do\n- [x] a\n\n${PROSE}`],
  ['a task in the text above bullets', 'Add a cart\n\nAlso:\n- a'],
  ['plain lines', 'Shop:\ndark mode\ncoupons (done)'],
  ['a bullet under a numbered item', '1. Correction\n- the menu'],
  ['one finished item amid prose', `${PROSE}\n${PROSE}\n${PROSE}\n- ✅ a`],
  ['a jotting beside bullets', 'GUI\n    * a\n\nOne file for all'],
  ['only a quotation', '> shrink the logo'],
  ['only HTML', '<ul><li>shrink the logo</li></ul>'],
  ['the same labels under each paragraph', 'Cart\n- Owner: Ada\n\nTotals\n- Owner: Bo'],
  ['numbered chapters', `## 1. The idea\n${PROSE}\n## 2. The work\n${PROSE}\n### 2.1 Cart\n- x`],
  ['quoted boxes', '> - [ ] a\n\n## Done\n- b'],
  ['boxes in a line that lost its line ends', '# Cart - [ ] a - [ ] b'],
  ['a task for a title', '# Fix the totals'],
  ['nothing but top headings', '# dark mode\n# coupons'],
])('belay cannot tell with %s', (_, markdown) => {
  const { lines, total, doubt } = openTasks(markdown);
  expect([lines, total, doubt]).toEqual([[], undefined, expect.any(String)]);
});

test.each([
  ['a table beside boxes', '- [ ] a\n\n| Feature | Status |\n|-|-|\n| b | ⏳ Pending |', ['a', 'b']],
  ['a backlog of bullets beside boxes', '- [ ] a\n## Backlog\n- b', ['a', 'b']],
  ['headings of which only some have boxes', '## T-1 a\n- [ ] b\n## T-2 c', ['b', 'T-2 c']],
  ['bullets that may be wishes or facts', '- [ ] a\n## With more time\n- b', ['a']],
  ['a box that lost its bracket', '• [ ] a\n•  ] b', ['a']],
  ['a table of running services', '- [ ] a\n\n| Service | Status |\n|-|-|\n| mail | ✅ Active |', ['a']],
  ['a bullet among boxes', '- [ ] a\n- b', ['a']],
  ['next steps in prose', `- [ ] a\n## Next steps\n${PROSE}`, ['a']],
  ['a heading that is marked open and has no box', '- [ ] a\n## 🚧 Totals', ['a']],
  ['bullets under "Testing"', '- [ ] a\n## Testing\n- vitest runs in CI', ['a']],
  ['a phase that is about notes', '- [ ] a\n## Phase 2: Release notes\n- b', ['a']],
  ['a row that sums up others', '| Task | Status |\n|-|-|\n| **Cart** | open |\n| a | open |', ['a']],
  ['a box that ends in DONE', '- [ ] a\n- [ ] b DONE', ['a']],
  ['a quoted box beside others', '- [ ] a\n\n> - [ ] b', ['a']],
  ['one status that is unknown', '## a\nStatus: todo\n## b\nStatus: purple', ['a']],
])('with %s, what is surely open is listed without a count', (_, markdown, tasks) => {
  const { lines, total, doubt } = openTasks(markdown);
  expect(lines.filter((line) => line.startsWith('- '))).toEqual(tasks.map((task) => `- ${task}`));
  expect([total, doubt]).toEqual([undefined, expect.any(String)]);
});

test.each([
  ['numbered headings', `## 1. Cart\n${PROSE}\n## 2. Tax ✅\n${PROSE}\n## 3. Totals\n- x`, ['1. Cart', '3. Totals']],
  ['headings that start with a verb', '## Add a cart\n- x\n## Fix the log\n- y', ['Add a cart', 'Fix the log']],
  [
    'described headings with the same parts',
    `## Slow cart\n${PROSE}\n### The fix\n${PROSE}\n## Wrong tax\n${PROSE}\n### The fix\n${PROSE}`,
    ['Slow cart', 'Wrong tax'],
  ],
  ['things to do under numbered headings', '## 1. Cart\n- Add a\n## 2. Tax\n- Fix b', ['Add a', 'Fix b']],
  [
    'details under headings with a status',
    '## Cart (done)\n- x\n## Tax (in progress)\n- y\n- z\n## Totals (pending)\n- w',
    ['Tax (in progress)', 'Totals (pending)'],
  ],
  ['things to do under a heading with a status', '## Tax (pending)\n- Add a\n- Fix b', ['Add a', 'Fix b']],
  ['bullets that explain their heading', '# Cart\n- Add a\n# Colours\n- Then b follows', ['Add a', 'Then b follows']],
  [
    'short numbered items with details',
    '1. Add a\n2. Tax\n   - x, done by Ada\n3. Fix b, half done',
    ['Add a', 'Tax', 'Fix b, half done'],
  ],
  ['bullets above such headings', `- Add a\n## 1. Cart\n${PROSE}\n## 2. Tax\n${PROSE}`, ['Add a', '1. Cart', '2. Tax']],
  ['a free status under an open heading', '## Remaining\n### a\nStatus: half the form is there', ['a']],
  ['a dash in a box without a bullet', '[-] a\n[ ] b', ['[-] a', 'b']],
  ["a mark of the writer's own", '- X Fix a\n- Add b', ['X Fix a', 'Add b']],
  ['a dash in a box', '- [ ] a\n- [-] b', ['a', '[-] b']],
  ['a box left open among ticked ones', '## Phase 1 (done)\n- [x] a\n- [ ] b', ['b']],
  ['a bullet that speaks of being done', '- cart, mostly done by Ada\n- b', ['cart, mostly done by Ada', 'b']],
])('with %s, what is likely open is listed without a count', (_, markdown, tasks) => {
  const { lines, total, doubt } = openTasks(markdown);
  expect(lines.filter((line) => line.startsWith('- '))).toEqual(tasks.map((task) => `- ${task}`));
  expect([total, doubt]).toEqual([undefined, expect.any(String)]);
});

test('a file whose tasks are only likely does not hide one that marks them', () => {
  const project = sandbox().project('project', { files: { 'TASKS.md': '## Add a cart\n## Fix the tax' } });
  expect(project.belay('context').stdout).toMatch(
    /## Some open tasks in TASKS.md\n.*headings read as tasks.*\n- Add a/,
  );
  project.write({ 'TODO.md': '- [ ] a' });
  expect(project.belay('context').stdout).toMatch(/1 open task in TODO.md\n\(TASKS.md may hold.*\n- a/);
});

test('the briefing says that there may be more, and shows what it could not place', () => {
  const project = sandbox().project('project', { files: { 'TODO.md': '- [ ] a\n## With more time\n- b' } });
  expect(project.belay('context').stdout).toMatch(
    /## Some open tasks in TODO.md\n\(There may be more.*"b".*\n- a\n.*\n\? b\n/,
  );
  project.write({ 'TODO.md': `- [ ] a\n## With more time\n${'- b\n'.repeat(20)}` });
  expect(project.belay('context').stdout).toMatch(/:\n(\? b\n){12}\? and 8 more\n/);
});

test('a list whose boxes are all ticked is not quoted, whatever else it holds', () => {
  const project = sandbox().project('project', { files: { 'TODO.md': '- [x] the cart\n## Choices\n- b' } });
  const { stdout } = project.belay('context');
  expect(stdout).toMatch(/## Tasks in TODO.md\n.*no count.*\nNothing in it is marked as open.\n.*\n\? b\n/);
  expect(stdout).not.toContain('the cart');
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
