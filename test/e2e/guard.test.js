import { expect, test } from 'vitest';
import { bash, claude, hasClient, toolResults, write } from '../support/client.js';
import { sandbox } from '../support/sandbox.js';

test.skipIf(!hasClient)('the real client leaves a raw file and uncommitted work untouched', async () => {
  const files = { 'data/raw/survey.csv': 'id\n1\n', 'notes.md': 'committed\n' };
  const project = sandbox().project('project', { files }).write({ 'notes.md': 'not yet committed\n' });
  const run = await claude(project, [
    write(project, 'data/raw/new.csv', 'id\n'),
    bash('cd data && echo 2 >> raw/survey.csv'),
    bash("bash -c 'git reset --hard'"),
    {
      tool: 'Monitor',
      input: { command: 'git checkout -- notes.md', description: 'restore', timeout_ms: 5000, persistent: false },
    },
    bash('cp data/raw/survey.csv copy.csv'),
  ]);
  expect(project.read('data/raw/survey.csv')).toBe('id\n1\n');
  expect(project.has('data/raw/new.csv')).toBe(false);
  expect(project.read('notes.md')).toBe('not yet committed\n');
  expect(project.read('copy.csv')).toBe('id\n1\n');
  expect(toolResults(run.requests.at(-1)).map(JSON.stringify).join()).toContain('which is read-only');
  expect(project.box.notes('denied').map(({ rule }) => rule)).toEqual([
    'files/readonly',
    'files/readonly',
    'git/reset-hard',
    'git/discard',
  ]);
});
