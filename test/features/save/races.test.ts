// The person acts in the instant between belay's reading of the tree and its moving of the branch.
import { expect, test } from 'vitest';
import { reachable, setUp, subjects } from '../../support/repo.ts';

/** A turn during whose save `action` runs once, just before git is first asked to make a commit. */
async function turnOvertakenBy(action) {
  const { box, project } = setUp();
  const once = `case "$*" in *commit-tree*) [ -e ~/armed ] && rm ~/armed && (unset GIT_INDEX_FILE; ${action}) </dev/null ;; esac`;
  box.write({ 'bin/git': `#!/bin/sh\nPATH='${box.env.PATH}'\n${once}\nexec git "$@"\n` });
  const session = project.session({ env: { PATH: `${box.path('bin')}:${box.env.PATH}` } });
  await session.prompt();
  await session.write('work.txt', 'work');
  box.write({ armed: '' });
  await session.stop();
  expect(box.has('armed')).toBe(false);
  return project;
}

test('a commit that lands on the branch meanwhile is not overwritten', async () => {
  const project = await turnOvertakenBy('git update-ref HEAD "$(git commit-tree -p HEAD -m Mine HEAD^{tree})"');
  expect(subjects(project)).toEqual(['chore: add work.txt', 'Mine', 'First commit']);
});

test('a version that is staged meanwhile is not lost', async () => {
  const project = await turnOvertakenBy('echo staged >mine.txt; git add mine.txt; echo working >mine.txt');
  const staged = project.run('git', ['hash-object', '--stdin'], { input: 'staged\n' }).stdout.trim();
  expect([...reachable(project), project.git('ls-files', '--stage')].join()).toContain(staged);
});
