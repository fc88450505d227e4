import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathOf, pathsOf } from '../../../lib/core/state/locate.ts';
import { replaceFile } from '../../../lib/core/system/private-files.ts';
import { waitUntil } from '../../../lib/core/system/waiting.ts';
import { backdate, changedIn, setUp } from '../../support/repo.ts';
import { sandbox } from '../../support/sandbox.ts';

const DESTRUCTIVE = { command: 'git reset --hard' };
const DAMAGE = {
  'full of NULs': (bytes) => Buffer.alloc(bytes.length),
  empty: () => '',
  'cut in half': (bytes) => bytes.subarray(0, bytes.length / 2),
};

function filesBelow(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
}

/** Replaced and not written into, since one of them may be a hard link to the person's index. */
function spoil(path, damage) {
  const bytes = readFileSync(path);
  rmSync(path);
  writeFileSync(path, damage(bytes));
}

async function afterOneTurn(options) {
  const context = setUp(options);
  backdate(context.project.path('README.md'), 60);
  await context.session.start();
  await context.session.turn({ 'first.txt': '' });
  await context.session.prompt();
  return context;
}

test.each(Object.entries(DAMAGE))(
  'with every stored file %s, the guard is on, work is saved and the person hears once',
  async (_, damage) => {
    const { box, project } = await afterOneTurn();
    for (const path of [box.places.state, project.path('.git/belay')].flatMap(filesBelow)) spoil(path, damage);
    const next = project.session();
    expect([
      (await next.check('Bash', DESTRUCTIVE)).status,
      (await next.check('Bash', { command: 'ls' })).status,
    ]).toEqual([2, 0]);
    expect((await next.start()).person).toMatch(/Set aside \d damaged records in ~\/.local\/state\/belay\/damaged/);
    project.belay('trust');
    await next.turn({ 'work.txt': 'work' });
    expect((await next.prompt()).person).toBeUndefined();
    expect([changedIn(project), box.notes('fault')]).toEqual([['work.txt'], []]);
    expect(project.belay('doctor').stdout).toMatch(/warn .* damaged records set aside/);
  },
);

test.each(Object.entries(DAMAGE))("belay's copy of a seal's manifest, %s, is rebuilt", (_, damage) => {
  const { box, project } = setUp({ files: { 'data/raw/a.csv': '1' } });
  project.check(project.belay('seal'));
  spoil(pathsOf(box.places, 'sealCopy')[0], damage);
  expect(project.belay('seal', '--check').stdout).toContain('The seal is intact: 1 file');
});

test("a newer belay's records elsewhere stop neither the gate nor saving, and are left as they are", async () => {
  const { box, project, session } = setUp({ config: 'verify.run = ["false"]' });
  const other = box.project('other');
  await session.prompt();
  await session.write(other.path('note.txt'), 'note');
  await session.write('work.txt', 'work');
  const newer = [
    pathOf(box.places, 'approval', { root: other.dir }),
    pathOf(box.places, 'turn', { root: project.dir, dir: project.dir, session: 'newer' }),
  ];
  for (const path of newer) writeFileSync(path, '{"v":99}');
  rmSync(pathOf(box.places, 'launcherTable'));

  expect((await session.stop()).block).toContain('`false` failed');
  expect(changedIn(project)).toEqual(['work.txt']);
  expect((await other.session().check('Bash', DESTRUCTIVE)).block).toContain('written by a newer belay');
  expect(newer.map((path) => readFileSync(path, 'utf8'))).toEqual(['{"v":99}', '{"v":99}']);
});

test('forget leaves no record of the project but the journal, and those of others whole', async () => {
  const box = sandbox().personal('notify.desktop = false');
  const use = async (name) => {
    const project = box.project(name, {
      config: 'verify.run = ["true"]\nresearch.pipeline = "code"',
      files: { 'data/raw/a.csv': '1', 'code/a.R': '' },
    });
    const session = project.session();
    project.check(project.belay('seal'));
    await session.start();
    await session.turn({ 'a.txt': 'a' });
    await session.end();
    project.belay('exhibits');
    await waitUntil(() => box.processes().length === 0, 20_000);
    return project;
  };
  const everything = () =>
    readdirSync(box.places.state, { recursive: true })
      .filter((name) => !name.startsWith('journal'))
      .sort();
  await use('kept');
  const before = everything();
  const project = await use('forgotten');
  project.check(project.belay('forget'));
  expect(everything()).toEqual(before);
});

test('a record is swept once it has outlived its days', async () => {
  const { box, project, session } = await afterOneTurn();
  await session.end();
  const [old, young] = ['old', 'young'].map((name) => pathOf(box.places, 'damaged', { name }));
  for (const path of [old, young]) replaceFile(path, '');
  for (const path of [old, ...pathsOf(box.places, 'health')]) backdate(path, 31 * 24 * 60);
  await project.session().start();
  await expect.poll(() => pathsOf(box.places, 'damaged'), { timeout: 20_000 }).toEqual([young]);
  expect(pathsOf(box.places, 'health')).toHaveLength(1);
});
