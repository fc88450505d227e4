import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { ruleFor } from './support.ts';

test('taking one side of a conflict passes, until the person has begun to resolve it', () => {
  const project = sandbox().project('project', { files: { 'lock.json': 'base', 'notes.txt': 'base' } });
  const commands = ['git checkout --theirs lock.json', 'git restore --ours lock.json', 'git checkout --theirs .'];
  const rules = () => commands.map((command) => ruleFor(project, command));
  project.git('switch', '-q', '-c', 'side');
  project.commit('Side', { 'lock.json': 'side' });
  project.git('switch', '-q', 'main');
  project.commit('Main', { 'lock.json': 'main' });
  project.write({ 'notes.txt': 'mine' }).run('git', ['merge', 'side']);
  expect(rules()).toEqual(['pass', 'pass', 'git/discard']);
  project.write({ 'lock.json': 'half resolved' }).run('touch', ['-t', '209901010000', 'lock.json']);
  expect(rules()).toEqual(['git/discard', 'git/discard', 'git/discard']);
});
