import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

test('taking one side of a file passes during a merge, and only then', () => {
  const project = sandbox().project('project', { files: { 'lock.json': 'base' } });
  const verdicts = () =>
    ['lock.json', '.'].map((path) => project.belay('explain', '--', `git checkout --theirs ${path}`).status);
  expect(verdicts()).toEqual([1, 1]);
  project.git('switch', '-q', '-c', 'side');
  project.commit('Side', { 'lock.json': 'side' });
  project.git('switch', '-q', 'main');
  project.commit('Main', { 'lock.json': 'main' });
  project.run('git', ['merge', 'side']);
  expect(verdicts()).toEqual([0, 1]);
});
