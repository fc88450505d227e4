import { describe, expect, test } from 'vitest';
import { head, setUp, snapshots } from '../support/repo.ts';
import { BOTH_WAYS, sandbox } from '../support/sandbox.ts';

const SCRIPT = '#!/bin/sh\n: >~/ran\n';
const PRETTIER = { 'prettier.config.cjs': "require('fs').writeFileSync(process.env.HOME + '/ran', '');\n" };
const CHECK = 'verify.run = ["sh check.sh"]';

/** A clone with one more commit, on the branch `theirs`. */
function forkOf(project, files, name = 'fork') {
  project.git('clone', '-q', '.', `../${name}`);
  const fork = project.box.at(project.box.path(name));
  fork.git('switch', '-q', '-c', 'theirs');
  fork.git('config', 'user.email', `${name}@example.com`);
  fork.commit('Theirs', files);
  return fork;
}

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test.each([
    ['prettier configuration', '', PRETTIER, 'notes.md'],
    ['ruff', '', { '.venv/bin/ruff': SCRIPT }, 'a.py'],
    ['check script', CHECK, { 'check.sh': SCRIPT }, 'notes.txt'],
    ['commit hook', '', { 'hooks/pre-commit': SCRIPT }, 'notes.txt'],
    ['cleanup script', 'cleanup.run = ["sh clean.sh"]', { 'clean.sh': SCRIPT }, 'notes.txt'],
  ])("a fork's %s runs only after belay trust", async (_, config, files, name) => {
    const box = sandbox({ warm });
    const project = box.project('project', { config });
    project.git('config', 'core.hooksPath', 'hooks');
    const fork = forkOf(project, files);
    const review = async (command, text) => {
      const session = project.session();
      await session.prompt();
      await session.shell(command);
      const replies = [await session.write(name, text), await session.stop(), await session.end()];
      return replies.flatMap(({ person }) => person ?? []).join('\n');
    };

    const told = await review(`git fetch -q ${fork.dir} theirs:pr && git checkout -q pr`, 'a = 1\n');
    expect([box.has('ran'), told.match(/belay trust/g)]).toEqual([false, ['belay trust']]);
    expect(project.git('log', '--all', '--format=%h', '--', name)).not.toBe('');
    expect(project.belay('status').stdout).toContain('commit from elsewhere');

    expect(project.belay('trust').stdout).toContain(head(fork).slice(0, 8));
    await review('true', 'a = 2\n');
    expect(box.has('ran')).toBe(true);
  });
});

test.each([
  ["a pull from the team's remote", true, 'git pull -q --ff-only origin theirs'],
  [
    "a rebase onto the team's branch",
    true,
    'git commit -q --allow-empty -m Mine && git pull -q --rebase origin theirs',
  ],
  [
    "a merge of the team's branch",
    true,
    'git commit -q --allow-empty -m Mine && git pull -q --no-rebase origin theirs',
  ],
  ['a commit made here', true, 'echo ": >~/ran" >check.sh && git add . && git commit -qm Mine'],
  ['a remote that was added since', false, 'git remote add new ../fork && git fetch -q new && git checkout -q theirs'],
  ['a remote that now points elsewhere', false, 'git remote set-url origin ../fork && git pull -q origin theirs'],
  [
    "a pull request under the remote's name",
    false,
    'git fetch -q ../fork theirs:refs/remotes/origin/pr/1 && git checkout -q -b pr origin/pr/1',
  ],
  ["a commit on top of a stranger's", false, 'git pull -q ../fork theirs && git commit -q --allow-empty -m Mine'],
  [
    "a rebase of a stranger's branch",
    false,
    'git commit -q --allow-empty -m Mine && git fetch -q ../fork theirs:pr && git rebase -q main pr',
  ],
  [
    "a cherry-pick of a stranger's commit",
    false,
    'git commit -q --allow-empty -m Mine && git fetch -q ../fork theirs && git cherry-pick FETCH_HEAD',
  ],
  ["an amendment of a stranger's commit", false, 'git pull -q ../fork theirs && git commit -q --amend -m Mine'],
  [
    "a cherry-pick of the team's commit",
    true,
    'git commit -q --allow-empty -m Mine && git fetch -q origin && git fetch -q ../fork theirs:pr && git cherry-pick origin/theirs',
  ],
  [
    'an amendment of a commit made here',
    true,
    'echo ": >~/ran" >check.sh && git add . && git commit -qm Mine && echo >>README.md && git stash -q && git commit -q --amend -m Again',
  ],
  ['an unfinished merge', false, 'git fetch -q ../fork theirs && git merge -q --no-ff --no-commit FETCH_HEAD'],
])('after %s, whether the check runs is %s', async (_, runs, command) => {
  const { box, project, session } = setUp({ config: CHECK });
  project.git('remote', 'add', 'origin', box.path('team'));
  project.check(project.belay('trust'));
  forkOf(project, { 'check.sh': SCRIPT });
  forkOf(project, { 'check.sh': `${SCRIPT}# The team's.\n` }, 'team');
  project.check(project.run('sh', ['-c', command]));
  await session.turn({ 'notes.txt': 'a' });
  expect(box.has('ran')).toBe(runs);
});

test("belay's own commits, squashed or not, are no stranger's", async () => {
  const { box, project, session } = setUp({ config: 'verify.run = ["echo >>~/runs"]' });
  project.write({ 'a.txt': 'mine' });
  await session.turn({ 'a.txt': 'mine, and work' });
  await session.turn({ 'b.txt': 'b' });
  project.check(project.belay('squash', '-m', 'Work'));
  await session.turn({ 'c.txt': 'c' });
  expect([box.read('runs'), snapshots(project).length]).toEqual(['\n\n\n', 1]);
});
