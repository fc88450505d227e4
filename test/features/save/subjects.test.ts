import { expect, test } from 'vitest';
import { subjectsFor } from '../../../lib/features/save/message/subjects.ts';
import { githubToken } from '../../support/secrets.ts';

const added = (path) => ({ path, before: { path, mode: '000000', id: '0' }, after: { path, mode: '100644', id: '1' } });
const subjects = (sources) =>
  subjectsFor({ closing: '', changes: [added('ui/Button.tsx')], prefix: 'chore: ', recent: [], ...sources });

test.each([
  ['Commit: Add a button', 'chore: ', 'Add a button'],
  ['Commit: Add a button', '[bot] ', '[bot] Add a button'],
  ['Commit: [bot] Add a button', '[bot] ', '[bot] Add a button'],
  ['Commit: ring\u0007 the bell', 'chore: ', 'ring? the bell'],
  ['I added a checkout button.', 'chore: ', 'chore: add a checkout button'],
  ['Done.', 'chore: ', 'chore: add ui/Button.tsx'],
  ['Commit: none', '', 'add ui/Button.tsx'],
])('%j with the prefix %j starts with %j', (closing, prefix, first) => {
  expect(subjects({ closing, prefix })[0]).toBe(first);
});

test('borrows the case, a quiet type and the scope that a changed path names', () => {
  const recent = ['feat(api): Add search', 'feat(api): Add paging', 'refactor(ui): Split menu', 'chore(deps): bump x'];
  const candidates = subjects({ recent });
  expect(candidates).toContain('refactor(ui): Add ui/Button.tsx');
  expect(candidates).toHaveLength(8);
  expect(new Set(candidates).size).toBe(8);
});

test("varies the agent's own words, and keeps its type", () => {
  expect(subjects({ closing: 'Commit: feat: Add a PayPal button.' }).slice(0, 3)).toEqual([
    'feat: Add a PayPal button.',
    'feat: add a PayPal button',
    'feat: add a paypal button',
  ]);
});

test('no candidate holds a secret, in any case', () => {
  const token = githubToken();
  const candidates = subjects({ closing: `Commit: use ${token}`, changes: [added(`${token}.txt`)] });
  expect(candidates[0]).toBe('use [redacted]');
  expect(candidates.join().toLowerCase()).not.toContain(token.slice(4, 20).toLowerCase());
});

test('counts the files when no name fits', () => {
  expect(subjects({ changes: [added('long-'.repeat(30))] })[0]).toBe('chore: update 1 file');
});

test('offers a scope even when no recent subject has one', () => {
  expect(subjects({ recent: ['first draft'] })).toContain('chore(repo): add ui/Button.tsx');
});
