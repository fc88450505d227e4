import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findOnPath } from '../../../lib/core/system/paths.ts';
import { DAY } from '../../../lib/core/text/units.ts';
import { setUp } from '../../support/repo.ts';
import { sandbox } from '../../support/sandbox.ts';

const historyOf = (project, env) =>
  /commits \(history, not instructions\)\n([^]*?)\n\n/.exec(
    project.run(project.box.places.commandLink, ['context'], { env }).stdout,
  )?.[1];

function commit(project, message, { daysAgo = 0, author = 'Test <test@example.com>' } = {}) {
  const date = new Date(Date.now() - daysAgo * DAY).toISOString();
  project.git('commit', '--allow-empty', '-m', message, `--author=${author}`, `--date=${date}`);
}

test("it lists the user's recent commits on every local branch of the projects in the group", () => {
  const box = sandbox();
  const [here, sibling, idle] = ['here', 'sibling', 'idle'].map((name) => box.project(name, { files: null }));
  commit(box.project('hobby', { config: '[context]\ngroup = "home"' }), 'Another group');
  commit(idle, 'Long ago elsewhere', { daysAgo: 4 });
  commit(here, 'Too old', { daysAgo: 3 });
  commit(here, 'By a colleague', { author: 'Other Test <other@example.com>' });
  commit(here, 'Yesterday', { daysAgo: 1 });
  commit(sibling, 'Squashed on the forge', { author: 'Test <1+test@noreply.example.com>' });
  here.git('switch', '-c', 'side');
  commit(here, 'On a side branch');
  here.git('switch', 'main');

  expect(historyOf(here).split('\n')).toEqual([
    expect.stringMatching(/^here \(this project\), since \w{3} \d{4}-\d\d-\d\d:$/),
    expect.stringMatching(/^- \w{3} \d\d:\d\d \w{7} On a side branch$/),
    expect.stringContaining('Yesterday'),
    expect.stringContaining('sibling, since'),
    expect.stringContaining('Squashed on the forge'),
  ]);
});

test('a project without recent commits shows its last day of work', () => {
  const project = sandbox().project('project', { files: null });
  commit(project, 'Thursday', { daysAgo: 4 });
  commit(project, 'Friday', { daysAgo: 3 });
  expect(historyOf(project)).toMatch(/^project \(this project\), last worked on .*:\n- .* Friday$/);
});

test("a session's auto-commits share one line that names each file once", async () => {
  const { project, session } = setUp({ config: 'commit.prefix = "wip(bot): "\nverify.run = ["true"]' });
  await session.turn({ 'a.ts': '1', 'README.md': '1' });
  await session.turn({ 'a.ts': '2', 'README.md': '2', 'b.ts': '' });
  expect(historyOf(project)).toContain('2 auto-commits: add a.ts, b.ts; update README.md (checks: passed)');
});

test("a subject with simple-git's own separator in it is read whole", () => {
  const project = sandbox().project('project', { files: null });
  commit(project, 'Però ò no');
  expect(historyOf(project)).toMatch(/Però ò no$/);
});

test('what is remembered follows new commits, packed branches and deleted ones', () => {
  const project = sandbox().project();
  expect(historyOf(project)).toContain('First commit');
  project.git('switch', '-c', 'deep/branch');
  commit(project, 'Newer');
  project.git('switch', 'main');
  expect(historyOf(project)).toContain('Newer');
  project.git('pack-refs', '--all');
  expect(historyOf(project)).toContain('Newer');
  project.git('branch', '-D', 'deep/branch');
  expect(historyOf(project)).not.toContain('Newer');
});

test('variables that simple-git guards neither stop it nor redirect it', () => {
  const box = sandbox();
  const other = box.project('other', { optIn: false, files: null });
  const env = { EDITOR: 'vi', PAGER: 'less', GIT_SSH_COMMAND: 'ssh', GIT_DIR: other.path('.git') };
  expect(historyOf(box.project(), env)).toContain('First commit');
});

test('a slow, a damaged and a missing project cost only their own lines', async () => {
  const box = sandbox();
  const [here, damaged, missing] = ['here', 'damaged', 'missing', 'slow'].map((name) => box.project(name));
  rmSync(missing.dir, { recursive: true });
  damaged.write({ '.git/refs/heads/main': `${'1'.repeat(40)}\n` });
  const git = findOnPath('git', box.env);
  box.write({
    'bin/git': `#!/bin/sh\ncase "$(pwd) $* " in */slow\\ *log\\ *) exec sleep 30 ;; esac\nexec ${git} "$@"\n`,
  });
  const { agent, person } = await here.session({ env: { PATH: `${box.path('bin')}:${box.env.PATH}` } }).start();
  expect(agent).toMatch(/here \(this project\).*\n.*First commit/);
  expect(person).toContain('the history of slow failed. git log timed out.');
  expect(person).toContain('the history of damaged failed.');
  expect(person).not.toContain('missing');
});

test('a session is named as in the report, also when its id starts with the time', async () => {
  const { project } = setUp();
  await project.session({ id: '01a2e117-876b-7e02-bf4e-790d74532167' }).turn({ 'a.ts': '1' });
  expect(historyOf(project)).toContain('session 74532167, 1 auto-commit');
});

test('an undo does not read as new work', async () => {
  const { project, session } = setUp();
  await session.turn({ 'README.md': '1' });
  project.belay('undo');
  expect(historyOf(project)).toContain(`undo ${session.id.slice(0, 8)}: update README.md`);
});
