import { chmodSync, readFileSync, rmSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { pathsOf } from '../../../lib/core/state/locate.ts';
import { sleep } from '../../../lib/core/system/waiting.ts';
import { MEGABYTE } from '../../../lib/core/text/units.ts';
import { sandbox } from '../../support/sandbox.ts';

async function begin(mine) {
  const box = sandbox({ warm: true });
  const project = box.project('project', { files: { '.gitignore': 'out/\n*.log\n', 'a.txt': 'one\n' } }).write(mine);
  const session = project.session();
  await session.prompt();
  return { box, project, session, copies: () => pathsOf(box.places, 'copy') };
}

test('undo brings back what git could not, and the copies stay private and out of git', async () => {
  const { box, project, session, copies } = await begin({ 'out/a.rds': 'first fit', 'out/b.rds': 'second fit' });
  chmodSync(project.path('out/a.rds'), 0o640);
  box.write({ 'notes/n.txt': 'outside' });
  await session.shell('cp a.txt out/b.rds; rm out/*.rds ~/notes/n.txt; echo two > a.txt');
  await session.stop();
  await session.end();
  expect(copies().map((copy) => statSync(copy).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  expect(project.belay('report').stdout).toMatch(/Kept +out\/b\.rds: a private copy/);
  expect(project.belay('undo', '--dry-run').stdout).toContain('Would bring back ~/project/out/a.rds');
  expect(project.has('out/a.rds')).toBe(false);
  project.check(project.belay('undo'));
  expect(['out/a.rds', 'out/b.rds', '../notes/n.txt', 'a.txt'].map((name) => project.read(name))).toEqual([
    'first fit',
    'second fit',
    'outside',
    'one\n',
  ]);
  expect(statSync(project.path('out/a.rds')).mode & 0o777).toBe(0o640);
  expect(project.git('log', '--all', '--oneline', '-Sfit')).toBe('');
});

test('a session that changed nothing in git is undone turn by turn', async () => {
  const { project, session } = await begin({ 'out/fit': 'mine' });
  for (const text of ['first', 'second']) {
    await session.prompt();
    const finish = await session.begin('Write', { file_path: project.path('out/fit'), content: text });
    project.write({ 'out/fit': text });
    await finish();
    await session.stop();
  }
  const afterUndo = () => (project.check(project.belay('undo', '--turn')), project.read('out/fit'));
  expect([afterUndo(), afterUndo()]).toEqual(['first', 'mine']);
});

test("undo leaves the person's later version, and says where the earlier one is", async () => {
  const { project, session, copies } = await begin({ 'out/fit': 'mine' });
  await session.shell('rm out/fit');
  await session.stop();
  await sleep(50);
  project.write({ 'out/fit': 'later' });
  expect(project.json('undo').restored).toMatchObject([{ outcome: 'changed since', copy: copies()[0] }]);
  expect(project.read('out/fit')).toBe('later');
});

test('an ignored file that the person makes during the turn is copied too', async () => {
  const { project, session, copies } = await begin({});
  await sleep(50);
  project.write({ 'out/late': 'mine' });
  await sleep(250);
  await session.shell('rm out/late');
  expect(copies()).toHaveLength(1);
});

test("nothing is copied of logs, of what git or a checkpoint holds, or of the session's own files", async () => {
  const { session, copies } = await begin({ 'run.log': 'lines', 'notes.txt': 'mine' });
  await session.shell('mkdir out; echo x > out/own');
  await session.shell('rm run.log notes.txt a.txt out/own');
  expect(copies()).toEqual([]);
});

test('a call is stopped when its copy would be too large, or cannot be made', async () => {
  const { box, project, session } = await begin({ 'out/big': '', 'out/small': 'mine' });
  truncateSync(project.path('out/big'), 101 * MEGABYTE);
  expect((await session.check('Bash', { command: 'rm out/big' })).block).toContain('files/irreplaceable');
  expect((await session.check('Bash', { command: '[ -f out/big ] && cp a.txt out/big' })).block).toContain(
    'copies only',
  );
  rmSync(`${box.places.state}/copies`, { force: true, recursive: true });
  box.at(box.places.state).write({ copies: 'in the way' });
  expect((await session.check('Bash', { command: 'rm out/small' })).block).toContain('could not keep a copy');
});

test.for([
  ['out/d/n', 'cp -r new/* out/'],
  ['out/d/n', 'cp -r new/. out'],
  ['out/d/n', 'mv out old && rm old/d/n'],
  ['out/d/n', 'mv out "$(mktemp -d)/aside"'],
  ['out/n.rds', 'rm "out/$(cut -c2 a.txt).rds"'],
  ['out/n.rds', 'cp ./*.rds out/'],
  ['draft~', 'rm draft~'],
  ['.claude/settings.local.json', 'rm .claude/settings.local.json'],
])('undo brings back %s after: %s', async ([name, command]) => {
  const { project, session } = await begin({ [name]: '"mine"', 'new/d/n': 'other', 'n.rds': 'other' });
  await session.shell(command);
  await session.stop();
  expect(project.has(name) && project.read(name)).not.toBe('"mine"');
  project.check(project.belay('undo'));
  expect(project.read(name)).toBe('"mine"');
});

test('a sync copies only the files that it would change, and a plain move of a folder none', async () => {
  const { project, session, copies } = await begin({
    'out/same': 'same',
    'out/differs': 'mine',
    'new/differs': 'other',
  });
  project.write({ 'new/same': 'same' });
  for (const name of ['new/same', 'out/same']) utimesSync(project.path(name), 1000, 1000);
  await session.check('Bash', { command: 'mv out aside' });
  await session.check('Bash', { command: 'rsync -a new/ out/' });
  expect(copies().map((copy) => readFileSync(copy, 'utf8'))).toEqual(['mine']);
});

test('a recursive delete that the person has allowed can still be undone', async () => {
  const { project, session } = await begin({ 'out/d/fit': 'mine' });
  project.check(project.belay('allow', 'delete/recursive'));
  await session.shell('rm -rf out');
  await session.stop();
  project.check(project.belay('undo'));
  expect(project.read('out/d/fit')).toBe('mine');
});

test("the person's edit is copied when the checkpoint before a call fails", async () => {
  const { project, session, copies } = await begin({});
  await sleep(50);
  project.write({ 'a.txt': 'mine', '.git/index': 'broken' });
  await sleep(250);
  await session.shell('echo other > a.txt');
  expect(copies().map((copy) => readFileSync(copy, 'utf8'))).toEqual(['mine']);
});

test('undo brings a file back in a project without git', async () => {
  const project = sandbox().project('project').write({ 'notes.txt': 'mine' });
  rmSync(project.path('.git'), { recursive: true });
  const session = project.session();
  await session.prompt();
  await session.shell('rm notes.txt');
  await session.stop();
  project.check(project.belay('undo'));
  expect(project.read('notes.txt')).toBe('mine');
});

test('an undo that has to refuse says where the copies are', async () => {
  const { project, session, copies } = await begin({ 'out/fit': 'mine' });
  await session.shell('rm out/fit; echo two > a.txt');
  await session.stop();
  project.commit('Later', { 'a.txt': 'three\n' });
  expect(project.belay('undo')).toMatchObject({ status: 1, stderr: expect.stringContaining(basename(copies()[0])) });
});

test('a tracked file that is too large to copy may not go with its uncommitted changes', async () => {
  const { project, session } = await begin({});
  truncateSync(project.path('a.txt'), 101 * MEGABYTE);
  expect((await session.check('Bash', { command: 'rm a.txt' })).block).toContain('files/irreplaceable');
});

test('a tracked file that a commit hook has rewritten gets no copy, so undo brings back no draft', async () => {
  const config = 'verify.run = ["! grep -q draft a.txt"]';
  const project = sandbox({ warm: true }).project('project', { files: { 'a.txt': 'one\n' }, config });
  project.write({ '.git/hooks/pre-commit': '#!/bin/sh\n! grep draft a.txt >.git/new || mv .git/new a.txt\n' });
  const session = project.session();
  await session.prompt();
  await session.edit('a.txt', 'one', 'draft');
  expect((await session.stop()).block).toContain('not ready');
  await session.edit('a.txt', 'draft', 'one');
  await session.write('b.txt', 'new');
  await session.stop({ stop_hook_active: true });
  project.check(project.belay('undo'));
  expect([project.read('a.txt'), project.has('b.txt')]).toEqual(['one\n', false]);
  expect(pathsOf(project.box.places, 'copy')).toEqual([]);
});

test('a compressor that would overwrite an ignored archive has that archive copied', async () => {
  const project = sandbox().project('project', { files: { '.gitignore': '*.xz\n', 'a.csv': 'a' } });
  const session = project.write({ 'a.csv.xz': 'earlier' }).session();
  await session.check('Bash', { command: 'xz -kf a.csv' });
  expect(project.box.notes('copied')).toMatchObject([{ detail: 'a.csv.xz' }]);
});
