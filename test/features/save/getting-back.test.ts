import { linkSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pathsOf } from '../../../lib/core/state/locate.ts';
import { changedIn, head, setUp, snapshots, subjects, workingFiles } from '../../support/repo.ts';
import { sandbox } from '../../support/sandbox.ts';
import { githubToken } from '../../support/secrets.ts';

const lines = (changes = {}) => Array.from({ length: 20 }, (_, n) => `${changes[n] ?? `line ${n}`}\n`).join('');
const filesOf = (project, ...args) => project.json('diff', ...args).worktrees.flatMap(({ files }) => files);

/** Two turns by the agent, with edits by the person between and after. */
async function twoTurns(config) {
  const { project, session } = setUp({ config, files: { 'f.txt': lines() } });
  await session.turn({ 'f.txt': lines({ 0: 'agent' }), 'new.txt': 'new' });
  project.write({ 'f.txt': lines({ 0: 'agent', 10: 'person' }), 'mine.txt': 'mine' });
  await session.turn({ 'f.txt': lines({ 0: 'agent', 10: 'person', 19: 'agent' }) });
  project.write({ 'later.txt': 'later' });
  return { project, session };
}

describe.each(['branch', 'snapshot'])('in %s mode', (mode) => {
  test("diff shows the agent's work alone; undo takes just that back and can be undone", async () => {
    const { project, session } = await twoTurns(`commit.mode = "${mode}"`);
    const [before, history] = [workingFiles(project), head(project)];
    project.git('gc', '-q', '--prune=now');
    const patch = project.belay('diff').stdout;
    expect(patch.match(/^\+\w.*/gm)).toEqual(['+agent', '+agent', '+new']);

    expect(project.belay('undo').stdout).toContain(`Undid session ${session.id.slice(0, 8)}`);
    expect([
      project.read('f.txt'),
      project.has('new.txt'),
      project.read('mine.txt'),
      project.read('later.txt'),
    ]).toEqual([lines({ 10: 'person' }), false, 'mine', 'later']);
    expect(project.git('rev-list', 'HEAD')).toContain(history);
    expect(project.belay('undo').status).toBe(0);
    expect(workingFiles(project)).toEqual(before);
  });
});

describe("what came from elsewhere is not the session's work", () => {
  test.each([
    ['a pull', 'git pull -q --ff-only', []],
    [
      'a commit, then a merge',
      'echo own >own.txt; git add own.txt; git commit -qm Own; git pull -q --no-rebase --no-edit',
      ['own.txt'],
    ],
    [
      'a commit, then a rebase',
      'echo own >own.txt; git add own.txt; git commit -qm Own; git pull -q --rebase',
      ['own.txt'],
    ],
    [
      'a branch of its own that it merges',
      'git pull -q --ff-only; git switch -qc own; echo own >own.txt; git add own.txt; git commit -qm Own; git switch -q main; git merge -q own',
      ['own.txt'],
    ],
    ['a checkout', 'git switch -q upstream', []],
  ])('%s', async (_, command, committed) => {
    const { project, session } = setUp();
    project.git('switch', '-q', '-c', 'upstream');
    project.commit('Theirs', { 'theirs.txt': 'theirs' });
    project.git('switch', '-q', 'main');
    project.git('branch', '-q', '-u', 'upstream');
    project.write({ 'mine.txt': 'mine' });
    await session.prompt();
    await session.shell(`${command}; sleep 0.02; echo work >work.txt`);
    await session.stop();
    expect([changedIn(project), project.git('status', '--porcelain')]).toEqual([['work.txt'], '?? mine.txt']);
    expect(filesOf(project)).toEqual([...committed, 'work.txt']);
    project.check(project.belay('undo'));
    expect(['theirs.txt', 'mine.txt', 'own.txt', 'work.txt'].filter((name) => project.has(name))).toEqual([
      'theirs.txt',
      'mine.txt',
    ]);
  });
});

test.each([
  [
    'a conflict',
    (project) => project.write({ 'f.txt': lines({ 0: 'person again', 10: 'person', 19: 'agent' }) }),
    'later edits to f.txt conflict',
  ],
  [
    'another branch',
    (project) => project.git('switch', '-q', '-c', 'other'),
    'it worked on main, and you are on other',
  ],
])('undo refuses cleanly on %s', async (_, interfere, message) => {
  const { project } = await twoTurns();
  interfere(project);
  const before = [workingFiles(project), project.git('for-each-ref'), project.git('status', '--porcelain')];
  expect(project.belay('undo')).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect([workingFiles(project), project.git('for-each-ref'), project.git('status', '--porcelain')]).toEqual(before);
});

test('an unknown session or snapshot is named', () => {
  const { project } = setUp();
  expect([['undo'], ['diff', 'nobody'], ['restore', 'abc123']].map((args) => project.belay(...args).stderr)).toEqual([
    'belay: No session has changed this project yet.\n',
    'belay: There is no session nobody. See: belay report\n',
    'belay: There is no snapshot abc123. See: belay snapshots\n',
  ]);
});

test('restore brings back some paths or all, after a snapshot that undoes it', async () => {
  const { box, project, session } = setUp({ config: 'commit.mode = "snapshot"' });
  await session.turn({ 'src/a.txt': 'a1', 'b.txt': 'b1' });
  const [{ id }] = project.json('snapshots');
  project.write({ 'src/a.txt': 'a2', 'b.txt': 'b2', 'c.txt': 'c2', '.env': 'A=1' });
  const before = workingFiles(project);

  const undoing = box.at(project.path('src')).json('restore', id, 'a.txt').before;
  expect([project.read('src/a.txt'), project.read('b.txt')]).toEqual(['a1', 'b2']);
  const undoingAll = project.json('restore', id).before;
  expect([project.read('b.txt'), project.has('c.txt'), project.has('.env')]).toEqual(['b1', true, true]);
  for (const snapshot of [undoingAll, undoing]) project.belay('restore', snapshot);
  expect([workingFiles(project), project.git('diff', '--cached')]).toEqual([before, '']);
  expect(project.belay('restore', id, 'typo.txt').stderr).toContain('has no typo.txt');
});

test('restore never overwrites an ignored file', async () => {
  const { project, session } = setUp({ config: 'commit.mode = "snapshot"' });
  await session.turn({ 'notes.txt': 'old' });
  project.write({ '.gitignore': 'notes.txt', 'notes.txt': 'the only copy' });
  expect(project.belay('restore', snapshots(project)[0]).stderr).toContain('would overwrite notes.txt');
  expect(project.read('notes.txt')).toBe('the only copy');
});

test('restore never overwrites a committed file whose changes are held back', async () => {
  const { project, session } = setUp({ config: 'commit.mode = "snapshot"', files: { 'api.ts': 'first' } });
  await session.turn({ 'api.ts': 'second' });
  const theOnlyCopy = `const token = '${githubToken()}';`;
  project.write({ 'api.ts': theOnlyCopy });
  expect(project.belay('restore', snapshots(project)[0]).stderr).toContain('would overwrite api.ts');
  expect(project.read('api.ts')).toBe(theOnlyCopy);
});

test('squash folds the unpushed auto-commits at the tip, and nothing else', async () => {
  const { project, session } = setUp();
  await session.turn({ pushed: '' });
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  for (const name of ['a', 'b']) await session.turn({ [name]: name });
  project.write({ staged: '' }).git('add', 'staged');
  const message = 'Add $(a) and `b`';
  expect(project.belay('squash', '-m', message).stdout).toContain('Folded 2 auto-commits');
  expect([subjects(project), changedIn(project)]).toEqual([
    [message, 'chore: add pushed', 'First commit'],
    ['a', 'b'],
  ]);
  expect(project.git('status', '--porcelain')).toBe('A  staged');
  expect([project.belay('squash', '-m', 'Again').status, project.belay('squash').status]).toEqual([1, 1]);
});

test('a branch that the turn makes and merges is its work', async () => {
  const { project, session } = setUp();
  await session.working('git commit');
  project.git('switch', '-q', '-c', 'own');
  project.commit('Own', { 'own.txt': 'own' });
  project.git('switch', '-q', 'main');
  project.git('merge', '-q', 'own');
  await session.stop();
  expect(project.json('undo').files).toEqual(['own.txt']);
});

test('squash leaves the auto-commits that another branch has too', async () => {
  const { project, session } = setUp();
  await session.turn({ shared: '' });
  project.git('switch', '-q', '-c', 'feature');
  await session.turn({ own: '' });
  expect(project.json('squash', '-m', 'Own').folded).toBe(1);
});

test('save commits now', () => {
  const { project } = setUp();
  expect(project.write({ 'a.txt': 'a', '.env': 'A=1' }).belay('save').stdout).toMatch(
    /Committed 1 file on main[^]*\.env/,
  );
  expect(project.belay('save').stdout).toContain('Nothing to save.');
});

test('pruning drops old and committed snapshots, keeps recent work and the newest ten, and packs', async () => {
  const { project, session } = setUp();
  const shoot = (name, days, tree) => {
    const id =
      tree ??
      project
        .run('git', ['mktree'], { input: `100644 blob ${project.git('rev-parse', ':README.md')}\t${name}\n` })
        .stdout.trim();
    const env = { GIT_COMMITTER_DATE: new Date(Date.now() - days * 86_400_000).toISOString() };
    project.git(
      'update-ref',
      `refs/belay/snapshots/${name}`,
      project.run('git', ['commit-tree', id, '-m', name], { env }).stdout.trim(),
    );
  };
  shoot('1-old', 31);
  shoot('2-committed', 2, 'HEAD^{tree}');
  shoot('3-only-copy', 29);
  for (let n = 0; n < 10; n++) shoot(`4-newest-${n}`, 60);
  for (const name of ['x', 'y']) {
    project.commit(name, { [name]: name });
    project.git('repack', '-q');
  }
  project.git('config', 'gc.autoPackLimit', '1');
  project.git('config', 'gc.autoDetach', 'false');
  const packs = () => readdirSync(project.path('.git/objects/pack')).join();
  const before = packs();
  await session.start();
  await expect.poll(packs, { timeout: 20_000 }).not.toBe(before);
  expect(
    project
      .json('snapshots')
      .map(({ subject }) => subject)
      .slice(9),
  ).toEqual(['4-newest-0', '3-only-copy']);
});

test('undo --turn goes back a turn at a time, and --dry-run changes nothing', async () => {
  const { project, session } = setUp();
  for (const content of ['one', 'two', 'three']) await session.turn({ 'a.txt': content, [content]: '' });
  expect(project.belay('undo', '--turn', '--dry-run').stdout).toMatch(/would:\n  update a.txt\n  remove three\n$/);
  const undone = () => (project.check(project.belay('undo', '--turn')), project.has('a.txt') && project.read('a.txt'));
  expect([project.read('a.txt'), undone(), undone(), undone()]).toEqual(['three', 'two', 'one', false]);
  expect(project.belay('undo', '--turn').stdout).toContain('Nothing is left');
});

test('restore keeps what has been pulled since, in the same file too', async () => {
  const { project, session } = setUp({ config: 'commit.mode = "snapshot"', files: { 'f.txt': lines() } });
  await session.turn({ 'f.txt': lines({ 0: 'agent' }) });
  project.commit('Pulled', { 'f.txt': lines({ 19: 'theirs' }), 'theirs.txt': '' });
  project.check(project.belay('restore', snapshots(project)[0]));
  expect([project.read('f.txt'), project.has('theirs.txt')]).toEqual([lines({ 0: 'agent', 19: 'theirs' }), true]);
});

test('undo keeps what a clean filter strips', async () => {
  const { box, project, session } = setUp({
    files: { '.gitattributes': '*.nb filter=strip\n', 'a.nb': 'cell 1\ncell 2\n' },
  });
  project.git('config', 'filter.strip.clean', "sed '/^OUT/d'");
  await session.turn({ 'a.nb': 'cell 1\nOUT 1\nchanged\nOUT 2\n' });
  expect(project.belay('undo').stdout).toContain('all of it was copied to ~/');
  expect(project.read('a.nb')).toBe('cell 1\nOUT 1\ncell 2\nOUT 2\n');
  expect(readFileSync(pathsOf(box.places, 'copy')[0], 'utf8')).toContain('changed\nOUT 2');
});

test('undo deletes nothing outside a sparse cone', async () => {
  const { project, session } = setUp({ files: { 'in/a': 'a', 'out/b': 'b', 'out/c': 'c' } });
  project.git('sparse-checkout', 'set', 'in', '.claude');
  project.write({ 'out/b': 'b', 'out/mine': 'mine' });
  await session.turn({ 'in/a': 'changed' });
  project.check(project.belay('undo'));
  expect(['in/a', 'out/b', 'out/mine'].map((name) => project.read(name))).toEqual(['a', 'b', 'mine']);
});

test('undo takes back a rename that changes only case', async () => {
  const { project, session } = setUp();
  await session.prompt();
  await session.shell('git mv README.md readme.md');
  await session.stop();
  // A second name for the same file stands for a disk that ignores case.
  if (!project.has('README.md')) linkSync(project.path('readme.md'), project.path('README.md'));
  project.git('config', 'core.ignorecase', 'true');
  project.check(project.belay('undo'));
  expect(readdirSync(project.dir).filter((name) => name.endsWith('.md'))).toEqual(['README.md']);
  expect(project.read('README.md')).toBe('# Project\n');
});

test("after the client's rewind, diff shows the net work", async () => {
  const { project, session } = setUp({ files: { 'f.txt': 'first\n' } });
  await session.turn({ 'f.txt': 'abandoned\n', 'gone.txt': 'abandoned\n' });
  rmSync(project.write({ 'f.txt': 'first\n' }).path('gone.txt'));
  await session.turn({ 'f.txt': 'second\n' });
  expect(project.belay('diff').stdout.match(/^[-+]\w.*/gm)).toEqual(['-first', '+second']);
});

test("squash folds auto-commits that lie between the agent's own into those", async () => {
  const { project, session } = setUp();
  for (const name of ['a', 'b']) {
    await session.turn({ [name]: name });
    project.write({ [`own-${name}`]: '' }).git('add', '-A');
    project.git('commit', '-qm', `Own ${name}\n\nWhy.`, '--author=Other <other@example.com>');
  }
  expect(project.json('squash').folded).toBe(2);
  expect(project.git('log', '-2', '--format=%an: %s %b', '--name-only').split(/\n+/)).toEqual([
    'Other: Own b Why.',
    'b',
    'own-b',
    'Other: Own a Why.',
    'a',
    'own-a',
  ]);
});

test("undo leaves the person's uncommitted changes uncommitted", async () => {
  const { project, session } = setUp({ files: { 'f.txt': lines() } });
  project.write({ 'notes.txt': 'private' });
  await session.prompt();
  await session.write('f.txt', lines({ 0: 'agent' }));
  await session.shell('rm notes.txt');
  await session.stop();
  project.write({ 'f.txt': lines({ 0: 'agent', 10: 'person' }) });
  project.check(project.belay('undo'));
  expect([project.read('f.txt'), project.read('notes.txt')]).toEqual([lines({ 10: 'person' }), 'private']);
  expect(project.git('status', '--porcelain')).toBe(' M f.txt\n?? notes.txt');
  expect(project.git('diff', 'HEAD~2', 'HEAD')).toBe('');
  project.check(project.belay('undo'));
  expect([project.git('diff', 'HEAD~2', 'HEAD'), project.git('status', '--porcelain')]).toEqual(['', ' M f.txt']);
});

test('a refusal names the session', async () => {
  const { project } = setUp();
  await project.session({ id: '31ab5b53-0000-4000-8000-000000000000' }).turn({ 'a.txt': 'a' });
  project.git('checkout', '-q', '-b', 'other');
  expect(project.belay('undo').stderr).toContain('Cannot undo session 31ab5b53: it worked on main');
  expect(project.belay('undo', '99ab5b53').stderr).toContain('There is no session 99ab5b53.');
});

test('the next session and the report are told of an undo, until that is undone too', async () => {
  const { project, session } = setUp();
  const told = () =>
    [project.belay('context').stdout, project.belay('report').stdout].map((text) => /undone.*/i.exec(text)?.[0]);
  await session.turn({ 'a.txt': 'a' });
  await session.turn({ 'b.txt': 'b' });
  await session.end();
  project.belay('undo', '--dry-run');
  expect(told()).toEqual([undefined, undefined]);
  const last = project.json('undo', '--turn').session;
  expect(told()).toEqual([expect.stringContaining('part of'), expect.stringContaining('part of')]);
  project.belay('undo', last);
  expect(told()).toEqual([undefined, undefined]);
  project.belay('undo', session.id);
  expect(told()).toEqual([expect.stringContaining('all of'), expect.stringContaining('all of')]);
  expect(project.belay('report').stdout).not.toContain('belay undo');
});

test('a piped diff keeps bytes that are not UTF-8', async () => {
  const project = sandbox().project();
  await project.session().turn({ 'old.txt': Buffer.from('caf\xE9\n', 'latin1') });
  project.run('sh', ['-c', '"$HOME/.local/bin/belay" diff > ../patch']);
  expect(readFileSync(project.path('../patch'), 'latin1')).toContain('+caf\xE9\n');
});
