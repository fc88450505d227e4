import { expect, test } from 'vitest';
import { forbidsCommit } from '../../../lib/features/save/message/orders.ts';

test.each([
  "don't commit",
  'Don’t commit anything yet',
  'Add b. Do not commit, I want to review it.',
  'no commits yet',
  'without committing',
  'Rename the module without committing.',
  'leave it uncommitted',
  'tidy up but dont stage or commit the changes',
  '- **DO NOT** commit or push',
  "I don't want you to commit this",
  "Don't commit until I say so",
  'Hold off on committing for now',
  "Fix the cart's total and don't commit, it's late",
])('%j forbids a commit', (prompt) => expect(forbidsCommit(prompt)).toBe(true));

test.each([
  "don't commit the .env file",
  "don't commit .env",
  "don't commit this file",
  "don't commit to main",
  "don't forget to commit",
  "why don't commits show up",
  "The hooks don't commit.",
  "If I edit and don't commit, is the work lost?",
  'The repository has no commits yet',
  'I closed it without committing.',
  'Refactor without committing secrets',
  "don't leave it uncommitted",
  'no, commit it',
  'Label the button "Stop. Do not commit."',
  "Print 'ok, don't commit' there",
  "```\ndon't commit\n```",
  "> don't commit",
])('%j does not', (prompt) => expect(forbidsCommit(prompt)).toBe(false));

test.each(['commit “', "commit 'a", 'commit, push. '])('finds an order after a megabyte of %j', (piece) => {
  expect(forbidsCommit(`${piece.repeat(1e6 / piece.length)}\nDo not commit.`)).toBe(true);
});
