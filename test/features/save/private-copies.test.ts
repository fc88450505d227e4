import { chmodSync, rmSync, statSync, truncateSync } from 'node:fs';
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
  rmSync(`${box.places.state}/copies`, { force: true, recursive: true });
  box.at(box.places.state).write({ copies: 'in the way' });
  expect((await session.check('Bash', { command: 'rm out/small' })).block).toContain('could not keep a copy');
});
