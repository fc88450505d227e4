import { expect, test } from 'vitest';
import { ticketIn } from '../../../lib/features/context/surroundings.ts';
import { openTasks } from '../../../lib/features/context/tasks/open-tasks.ts';

test.each([
  ['any bullet or number', '* [ ] a\n\n+ [ ] b\n\n1. [ ] c\n2) [X] d', ['- a', '- b', '- c']],
  ['loose and empty boxes', '- [] a\n\n- [~] b\n\n- [x] c\n- [link](url)', ['- a', '- [~] b']],
  ['nested tasks', '- [ ] a\n  - [x] b\n  - [ ] c\n- epic\n\t- [ ] d', ['- a', '  - c', '- d']],
  ['no-break spaces', '-\u00A0[\u00A0]\u00A0a', ['- a']],
  ['a wrapped line', '- [ ] a\n  goes on', ['- a goes on']],
  ['headings', '# Queue\n## Now\n- [ ] a\n## Empty\n## Later\n- [ ] b', ['Now:', '- a', 'Later:', '- b']],
  ['a title without a blank line', 'My tasks\n- [ ] a', ['- a']],
  ['examples', '---\ntags: x\n---\n```\n- [ ] no\n```\n<!--\n- [ ] no\n-->\n- [ ] a', ['- a']],
  ['no checkboxes', '- a\n- ~~b~~\n## ✅ Done\n- c\n### May\n- d', ['- a']],
])('the queue: %s', (_, markdown, lines) => {
  expect(openTasks(markdown).lines).toEqual(lines);
});

test.each([
  ['feat/PAY-142-refunds', 'PAY-142'],
  ['me/eng-77-login', 'ENG-77'],
  ['fix/412-crash', '#412'],
  ['issue-9', '#9'],
  ['main', undefined],
  ['release/2027', undefined],
  ['chore/node-22', undefined],
  ['2027-01-02-notes', undefined],
])('the ticket in %s is %s', (branch, ticket) => {
  expect(ticketIn(branch)).toBe(ticket);
});
