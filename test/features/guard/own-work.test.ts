// What a session may destroy hangs on whose it is. The commands that really run touch only the sandbox.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { statOf } from '../../../lib/core/system/files.ts';
import { sleep } from '../../../lib/core/system/waiting.ts';
import { sandbox } from '../../support/sandbox.ts';

async function begin(mine = {}, config = '') {
  const files = { '.gitignore': 'out/\n.env\n*.db\n', 'a.txt': 'one\n', 'b.txt': 'one\n' };
  const project = sandbox({ warm: true }).project('project', { files, config }).write(mine);
  const session = project.session();
  await session.prompt();
  const ruleFor = async (command) =>
    /^belay \((.*?)\)/.exec((await session.check('Bash', { command })).block ?? '')?.[1] ?? 'pass';
  // A closing event dates its call back a little, so the person acts well clear of one.
  const byHand = async (act) => (await session.settled(), await sleep(250), act(), sleep(250));
  return { project, session, ruleFor, byHand };
}

const isInGit = (project, text) => project.git('log', '--all', '--format=%H', `-S${text}`) !== '';

test("it may discard its own edit, which a checkpoint keeps, and never the person's", async () => {
  const { project, session, ruleFor, byHand } = await begin({ 'b.txt': 'mine\n' });
  await session.edit('a.txt', 'one', 'an-experiment');
  await session.edit('b.txt', 'mine', 'mine, and more');
  expect((await session.check('Bash', { command: 'git checkout .' })).block).toContain('to have made, in b.txt.');
  await session.shell('git restore a.txt');
  expect([project.read('a.txt'), isInGit(project, 'an-experiment')]).toEqual(['one\n', true]);

  await session.edit('a.txt', 'one', 'two');
  await byHand(() => project.write({ 'a.txt': 'two, and mine\n' }));
  expect(await ruleFor('git restore a.txt')).toBe('git/discard');
  expect(project.json('replay')).toMatchObject({ different: [], unreplayable: [] });
});

test("another session's edit is not its own", async () => {
  const { project, ruleFor } = await begin();
  const other = project.session();
  await other.prompt();
  await other.edit('a.txt', 'one', 'two');
  expect(await ruleFor('git restore a.txt')).toBe('git/discard');
});

test('what is staged is at stake only when the index is overwritten too', async () => {
  const { project, ruleFor, byHand } = await begin();
  await byHand(() => project.write({ 'a.txt': 'staged\n' }).git('add', 'a.txt'));
  expect([await ruleFor('git restore a.txt'), await ruleFor('git checkout HEAD a.txt')]).toEqual([
    'pass',
    'git/discard',
  ]);
  expect(await ruleFor('git reset HEAD && git checkout -- .')).toBe('git/discard');
});

test('it may clean up its own files', async () => {
  const { session, ruleFor } = await begin({ 'out/fit.rds': 'mine', 'notes/é.txt': 'mine' });
  await session.shell('mkdir try && echo x > try/x && echo y > y.txt');
  expect(await ruleFor('git clean -fd try y.txt')).toBe('pass');
  expect(await ruleFor('git clean -f')).toBe('pass');
  expect(await ruleFor('git clean -fd')).toBe('git/clean');
  expect(await ruleFor('git stash -u && git stash drop')).toBe('git/stash-drop');
  expect(await ruleFor('git clean -fdX')).toBe('git/clean');
});

test("it may drop a stash of its own work, but not one with the person's in it", async () => {
  const { project, session, ruleFor, byHand } = await begin();
  await session.edit('a.txt', 'one', 'two');
  await session.shell('git stash');
  expect(await ruleFor('git stash drop')).toBe('pass');
  expect(await ruleFor('git stash pop && git checkout .')).toBe('pass');
  await byHand(() => project.write({ 'b.txt': 'mine\n' }));
  await session.shell('git stash');
  expect(await ruleFor('git stash drop')).toBe('git/stash-drop');
  expect(await ruleFor('git stash pop && git checkout .')).toBe('git/discard');
  expect(await ruleFor('git stash drop stash@{1}')).toBe('pass');
  await session.shell('git stash apply');
  expect(await ruleFor('git stash drop')).toBe('pass');
});

test('it may delete a branch of its own commits, which stay kept, or one that was squashed', async () => {
  const { project, session, ruleFor } = await begin();
  project.git('switch', '-q', '-c', 'mine');
  project.write({ 'b.txt': 'mine\n' }).git('commit', '-qam', 'Mine', '--date', '2020-01-01');
  project.git('switch', '-q', 'main');
  await session.shell('git switch -c try && echo tried > a.txt && git commit -am Try && git switch main');
  const tip = project.git('rev-parse', 'try');
  await session.shell('git branch -D try');
  expect(project.git('for-each-ref', '--contains', tip)).toContain('refs/belay/');
  expect(project.belay('snapshots').stdout).toContain('try before it was deleted');
  expect(await ruleFor('git branch -D mine')).toBe('git/branch-delete');
  project.commit('Squashed', { 'b.txt': 'mine\n' });
  project.commit('Later', { 'b.txt': 'later\n' });
  expect(await ruleFor('git branch -D mine')).toBe('pass');
});

test('it may delete a folder that it made, also a turn later, until something else is in it', async () => {
  const { project, session, ruleFor, byHand } = await begin({ 'out/fit.rds': 'mine' });
  await session.shell('mkdir -p out/a/deep out/b out/c && echo x > out/a/deep/x');
  await session.stop();
  await session.prompt();
  await session.shell('mv out/fit.rds out/b/');
  await byHand(() => project.write({ 'out/c/note': 'mine' }));
  expect(await ruleFor('rm -rf out/a')).toBe('pass');
  for (const folder of ['out/b', 'out/c', 'out']) expect(await ruleFor(`rm -rf ${folder}`)).toBe('delete/recursive');
});

const OTHER_DISK = '/dev/shm';

test.skipIf(!statOf(OTHER_DISK))('what it moves in from another disk is not its own, though a copy is', async () => {
  const folder = mkdtempSync(join(OTHER_DISK, 'belay-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'photo'), 'mine');
  const { session, ruleFor } = await begin();
  await session.shell(`mkdir -p out/copied && cp -p ${folder}/photo out/copied/`);
  await session.shell(`mkdir out/moved && mv ${folder}/* out/moved/`);
  expect([await ruleFor('rm -rf out/copied'), await ruleFor('rm -rf out/moved')]).toEqual(['pass', 'delete/recursive']);
});

test("Laravel's test environment is harmless only where it has settings of its own", async () => {
  const { project, ruleFor } = await begin({ '.env': 'DB_DATABASE=shop\n' });
  expect(await ruleFor('php artisan migrate:fresh --env=testing')).toBe('db/reset');
  project.write({ '.env.testing': 'DB_DATABASE=shop_test\n' });
  expect(await ruleFor('php artisan migrate:fresh --env=testing')).toBe('pass');
});

test("a secrets file or a database may go only if it made that, and editing the person's does not make it so", async () => {
  const { project, session, ruleFor } = await begin({ '.env': 'PORT=1\n' });
  await session.shell('echo rows > try.db && sed -i.bak s/1/2/ .env');
  expect([await ruleFor('rm try.db'), await ruleFor('rm .env')]).toEqual(['pass', 'files/irreplaceable']);
  expect((await session.check('Write', { file_path: project.path('.env'), content: '' })).block).toContain(
    'a file for secrets',
  );
});

test('the person lifts a rule and brings it back, and the agent can do neither', async () => {
  const { project, session, ruleFor } = await begin({}, '[guard.rules]\n"git/no-verify" = "deny"');
  const command = 'git commit --no-verify -m x';
  expect((await session.check('Bash', { command })).block).toContain('belay allow git/no-verify');
  expect(await ruleFor('belay allow git/no-verify')).toBe('belay/command');
  expect(project.belay('allow', 'no-verify')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('git/no-verify?'),
  });
  project.check(project.belay('allow', 'git/no-verify'));
  project.configure('');
  expect([await ruleFor(command), project.belay('allow').stdout]).toEqual(['pass', 'git/no-verify\n']);
  project.check(project.belay('allow', '--remove', 'git/no-verify'));
  expect(await ruleFor(command)).toBe('git/no-verify');
  expect(project.json('replay')).toMatchObject({ different: [], unreplayable: [] });
});

test("belay allow refuses the agent's script, but not what the person types into the client", async () => {
  const { project, session } = await begin();
  const allowInClient = () => project.run(project.box.places.commandLink, ['allow', 'git/clean'], { env: session.env });
  await session.busy();
  expect(allowInClient()).toMatchObject({ status: 1, stderr: expect.stringContaining('Only the person') });
  await session.stop();
  expect(allowInClient().status).toBe(0);
});

test("it may put the person's secrets file back as it was", async () => {
  const { session, ruleFor } = await begin({ '.env': 'PORT=1\n' });
  await session.shell('mkdir out && cp .env out/before && echo PORT=2 | tee -a .env > out/other');
  expect([await ruleFor('mv out/before .env'), await ruleFor('mv out/other .env')]).toEqual([
    'pass',
    'files/irreplaceable',
  ]);
});

test('it may take a side in the conflict of a stash, until the person has worked on that', async () => {
  const { project, session, ruleFor, byHand } = await begin({ 'a.txt': 'stashed\n' });
  await session.shell('git stash && echo two > a.txt && git commit -am Two');
  await session.shell('git stash pop');
  expect(await ruleFor('git checkout --theirs a.txt')).toBe('pass');
  await byHand(() => project.write({ 'a.txt': 'resolved\n' }));
  expect(await ruleFor('git checkout --theirs a.txt')).toBe('git/discard');
});

test('it may remove a worktree that it added, and a checkpoint keeps its work there', async () => {
  const { project, session, ruleFor } = await begin();
  await session.shell('git worktree add -b try ../try');
  expect(await ruleFor('rm -rf ../try')).toBe('pass');
  await session.shell('echo an-experiment > ../try/a.txt');
  await session.shell('git worktree remove --force ../try');
  expect([project.has('../try'), isInGit(project, 'an-experiment')]).toEqual([false, true]);
});

test('the agent is told when the folder that it would delete is not there', async () => {
  const { session } = await begin({ 'notes/n.txt': 'mine\n' });
  const reasonFor = async (command) => (await session.check('Bash', { command })).block;
  expect(await reasonFor('rm -rf old && ./build.sh')).toMatch(/nothing is there now[^]*leave that delete out/);
  expect(await reasonFor('rm -rf notes')).toContain("not all of it is known to be this session's own");
});
