import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';

const CONFIG = '.claude/belay.toml';
const LOCAL = '.claude/belay.local.toml';
const reminder = (text) => `[[remind]]\nwords = ["go"]\ntext = "${text}"\n`;
const isActive = async (folder) => (await folder.session().start()).agent !== undefined;

test('init opts in the whole repository with its worktrees, and forget opts it out', async () => {
  const box = sandbox();
  const project = box.project("it's a $shop *", { optIn: false, files: { 'src/a': '' } });
  const neighbour = box.project("it's a $shop 2", { optIn: false });
  project.git('worktree', 'add', box.path('side'));
  const [subfolder, worktree] = [box.at(project.path('src')), box.at(box.path('side'))];
  expect(await isActive(project)).toBe(false);

  expect(subfolder.json('init')).toEqual({ project: project.dir, wrote: project.path(CONFIG), awaitingTrust: [] });
  expect(await Promise.all([subfolder, worktree, neighbour].map(isActive))).toEqual([true, true, false]);
  expect(project.json('init').wrote).toBeNull();

  expect(worktree.json('forget')).toEqual({ project: project.dir, optedIn: false });
  expect(await isActive(project)).toBe(false);
  expect(project.has(CONFIG)).toBe(true);
});

test("a clone's configuration gets a hint, and counts only after trust", async () => {
  const project = sandbox().project('clone', { optIn: false, files: { [CONFIG]: reminder('from the clone') } });
  const told = async () => (await project.session().prompt('go')).agent;
  expect(await project.session().start()).toMatchObject({ agent: undefined, person: expect.stringContaining('trust') });

  expect(project.json('init')).toMatchObject({ wrote: null, awaitingTrust: [CONFIG] });
  expect(project.belay('trust', '--dry-run').stdout).toContain('+text = "from the clone"');
  expect(await told()).toBeUndefined();
  project.check(project.belay('trust'));
  expect(await told()).toContain('from the clone');
  expect(project.belay('trust').stdout).toBe('Nothing has changed.\n');
});

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('the approved copy stays in force after a change, which is told once', async () => {
    const project = sandbox({ warm }).project('project', { config: reminder('approved') });
    const session = project.write({ [CONFIG]: reminder('changed') }).session();
    expect(await session.prompt('go')).toMatchObject({
      agent: expect.stringContaining('approved'),
      person: expect.stringContaining('belay trust'),
    });
    expect((await session.prompt('go')).person).toBeUndefined();
    expect(project.belay('trust').stdout).toContain('-text = "approved"\n+text = "changed"');
    expect((await session.prompt('go')).agent).toContain('changed');
  });
});

test('trust refuses a mistake, and approves a deletion', async () => {
  const project = sandbox().project('project', { config: reminder('approved') });
  expect(project.write({ [CONFIG]: '[comit]' }).belay('trust')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${project.path(CONFIG)}: comit is not a setting`),
  });
  expect((await project.session().prompt('go')).agent).toContain('approved');
  rmSync(project.path(CONFIG));
  project.check(project.belay('trust'));
  expect((await project.session().prompt('go')).stdout).toBe('');
});

test('the local file stays out of git, whether init wrote it or the person did', () => {
  const box = sandbox();
  const [byInit, byHand] = ['a', 'b'].map((name) => box.project(name, { optIn: false }));
  byInit.check(byInit.belay('init', '--local'));
  byHand.check(byHand.write({ [LOCAL]: '' }).belay('trust'));
  expect([byInit.has(LOCAL), byInit.has(CONFIG)]).toEqual([true, false]);
  expect([byInit, byHand].map((project) => project.git('status', '--porcelain'))).toEqual(['', '']);
});

test('the personal configuration opts in without a command, and forget says so', async () => {
  const box = sandbox();
  const project = box.project('code/shop', { optIn: false });
  box.personal('projects = ["~/code/shop", "~/not/on/this/machine"]');
  expect(await project.session().start()).toMatchObject({ agent: expect.any(String), person: undefined });
  expect(project.belay('forget')).toMatchObject({ status: 1, stdout: expect.stringContaining('Remove it from') });
});

test('a deleted project can be forgotten, and a mistyped name forgets no other', () => {
  const box = sandbox();
  const [deleted, kept] = ['deleted', 'kept'].map((name) => box.project(name));
  rmSync(deleted.dir, { recursive: true });
  expect(box.belay('forget', 'deleted').stdout).toContain('Opted out: ~/deleted\n');
  expect(kept.belay('forget', 'typo')).toMatchObject({ status: 1, stderr: expect.stringContaining('is not a folder') });
  expect(kept.belay('context').status).toBe(0);
});

test.each([
  ['.', 'holds your whole home folder'],
  ['nowhere', 'is not a folder'],
])('init %s is refused', (folder, cause) => {
  expect(sandbox().belay('init', folder)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
});

test('a linked worktree keeps its own approval, and one on an older commit raises no warning', () => {
  const box = sandbox();
  const main = box.project('main', { config: 'verify.run = ["old"]' });
  main.git('worktree', 'add', '-q', box.path('side'));
  const side = box.at(box.path('side'));
  const state = (folder) => [folder.json('status').config.verify.run[0], folder.json('status').awaitingTrust.length];
  main.configure('verify.run = ["new"]');
  expect(state(side)).toEqual(['new', 0]);
  side.configure('verify.run = ["own"]');
  expect([state(main), state(side)]).toEqual([
    ['new', 0],
    ['own', 0],
  ]);
  expect(state(side.write({ '.claude/belay.toml': 'verify.run = ["new"]' }))).toEqual(['new', 0]);
});

test('a table can be appended to the starter, and a mistake is named wherever trust is asked for', async () => {
  const project = sandbox().project('project', { optIn: false });
  project.belay('init');
  project.configure(`${project.read('.claude/belay.toml')}\n[verify]\nrun = ["true"]\n`);
  project.write({ '.claude/belay.toml': '[verify]\n[verify]\n' });
  for (const text of [
    project.belay('status').stdout,
    project.belay('doctor').stdout,
    (await project.session().start()).person,
  ]) {
    expect(text).toMatch(/line 2: .* under the first \[verify\]/);
  }
});
