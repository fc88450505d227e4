import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { processIdOf } from '../../../lib/core/system/process-id.ts';
import { sleep } from '../../../lib/core/system/waiting.ts';
import { setUp, subjects } from '../../support/repo.ts';

const DESTRUCTIVE = { command: 'git reset --hard' };
const SOON = { timeout: 20_000 };
/** A check that runs until the test lets it end, and notes each run's pid. */
const SLOW_CHECK = 'verify.run = ["echo $$ >>~/runs; until [ -e ~/go ]; do sleep 0.05; done"]';

async function warm(config) {
  const context = setUp({ warm: true, config });
  await context.session.warmUp();
  return { ...context, worker: context.session.worker() };
}

/** Starts a Stop and returns once the worker is in the middle of it. */
async function midStop() {
  const context = await warm(SLOW_CHECK);
  const { box, project, session } = context;
  await session.working();
  project.write({ 'a.txt': 'a' });
  await session.rest();
  const stop = session.launch('Stop', session.payload('Stop'));
  await expect.poll(() => box.has('runs') && box.read('runs'), SOON).toMatch(/\n/);
  return { ...context, stop };
}

const expectGone = (pid) => expect.poll(() => processIdOf(pid), SOON).toBeUndefined();
const workerFolders = (box) => readdirSync(join(box.places.state, 'workers'));

test('a burst of first events starts exactly one, which then answers without a new Node', async () => {
  const { box, session } = setUp({ warm: true });
  await Promise.all(Array.from({ length: 8 }, () => session.launch('PreToolUse', session.payload('PreToolUse')).done));
  await expect.poll(() => session.worker(), SOON).toBeDefined();
  expect(box.processes().filter((line) => line.endsWith('--worker'))).toHaveLength(1);
  expect(box.at(session.cwd).belay('status').stdout).toContain('on, 1 running');

  box.write({ '.claude/hooks/belay/find-node.sh': 'exit 9' });
  session.warmed = true;
  for (let call = 0; call < 20; call++) expect((await session.check('Bash', DESTRUCTIVE)).status).toBe(2);
});

test('more events at once than it has slots all get their own answers', async () => {
  const { session } = await warm();
  const commands = Array.from({ length: 20 }, (_, n) => (n % 2 ? `rm -rf src/n${n}` : 'ls'));
  const results = await Promise.all(
    commands.map((command) => session.send('PreToolUse', { tool_input: { command } }, { POSIXLY_CORRECT: '1' })),
  );
  expect(results.map(({ block }) => block?.match(/src\/n\d+/)[0])).toEqual(
    commands.map((command) => command.split(' ')[2]),
  );
});

test('only its user can reach it, and no request stays on disk', async () => {
  const { box, session } = await warm();
  await session.prompt('private words');
  const folder = join(box.places.state, 'workers', workerFolders(box)[0]);
  const files = () => readdirSync(folder, { recursive: true });
  await expect.poll(() => files().filter((name) => name.endsWith('.request')), SOON).toEqual([]);
  expect(['', ...files()].filter((name) => statSync(join(folder, name)).mode & 0o077)).toEqual([]);
});

test.each([
  ['at SessionEnd', ({ session }) => session.end()],
  ['when its client is gone', ({ session }) => session.kill()],
  ['when idle', ({ box }) => box.personal('worker.idle_minutes = 0.001')],
  ['when it is turned off', ({ box }) => box.personal('worker.enabled = false')],
  ['when belay is uninstalled', ({ box }) => box.belay('uninstall')],
])('exits %s', async (_, happen) => {
  const context = await warm();
  await happen(context);
  await expectGone(context.worker);
  expect(workerFolders(context.box)).toEqual([]);
});

test('turned off, none starts', async () => {
  const { box, project, session } = setUp({ warm: true });
  box.personal('worker.enabled = false');
  await session.launch('PreToolUse', session.payload('PreToolUse')).done;
  await sleep(500);
  expect(box.has('.local/state/belay/workers')).toBe(false);
  expect(project.belay('status').stdout).toMatch(/Worker +off/);
});

test('one that keeps dying is not restarted for ever', async () => {
  const { box, session } = await warm();
  for (let deaths = 0; deaths < 3; deaths++) {
    const worker = session.worker();
    process.kill(worker, 'SIGKILL');
    await expectGone(worker);
    expect((await session.check('Bash', DESTRUCTIVE)).status).toBe(2);
    await expect.poll(() => processIdOf(session.worker()) ?? box.notes('fault')[0], SOON).toBeDefined();
  }
  expect(box.notes('fault')).toMatchObject([{ detail: expect.stringContaining('died 3 times') }]);
  expect((await session.check('Bash', DESTRUCTIVE)).status).toBe(2);
  expect(processIdOf(session.worker())).toBeUndefined();
});

test('a frozen one is ended, and the guard gives the same answer once', async () => {
  const { box, session, worker } = await warm();
  const expected = await session.check('Bash', { ...DESTRUCTIVE, description: 'x'.repeat(100_000) });
  process.kill(worker, 'SIGSTOP');
  expect(await session.check('Bash', { ...DESTRUCTIVE, description: 'x'.repeat(100_000) })).toEqual(expected);
  await expectGone(worker);
  expect(box.notes('denied')).toHaveLength(2);
});

test.each(['SIGKILL', 'SIGSTOP'])(
  '%s in the middle of a Stop still ends in one commit and one entry',
  async (signal) => {
    const { box, project, stop, worker } = await midStop();
    process.kill(worker, signal);
    await expect.poll(() => box.read('runs').split('\n'), SOON).toHaveLength(3);
    await expectGone(Number.parseInt(box.read('runs'), 10));
    box.write({ go: '' });
    expect(await stop.done).toMatchObject({ status: 0, block: undefined });
    expect([subjects(project).length, box.notes('committed').length, processIdOf(worker)]).toEqual([2, 1, undefined]);
  },
);

test('upgraded in the middle of a Stop, it finishes that and leaves the next event to the new version', async () => {
  const { box, project, session, stop, worker } = await midStop();
  for (const bundle of ['belay', 'PreToolUse'].map((name) => `.claude/hooks/belay/${name}.cjs`))
    box.write({ [bundle]: box.read(bundle).replace('The payload is empty.', 'The upgrade is here.') });
  expect((await session.launch('PreToolUse', '').done).block).toContain('The upgrade is here.');
  box.write({ go: '' });
  expect((await stop.done).status).toBe(0);
  expect([subjects(project).length, box.read('runs').split('\n').length]).toEqual([2, 2]);
  await expectGone(worker);
});

test('a long Stop does not hold up the guard, and is cancelled when its launcher goes', async () => {
  const { box, project, session, stop, worker } = await midStop();
  await sleep(2500);
  expect((await session.check('Bash', DESTRUCTIVE)).status).toBe(2);
  stop.child.kill('SIGKILL');
  await expectGone(Number.parseInt(box.read('runs'), 10));
  await session.check('Bash', { command: 'ls' });
  expect([subjects(project).length, session.worker()]).toEqual([1, worker]);
});

test('the next event sees a change of configuration, branch or environment', async () => {
  const { project, session, worker } = await warm();
  const status = async (command, env) => (await session.send('PreToolUse', { tool_input: { command } }, env)).status;
  expect([await status('git push -f'), await status('git commit -n'), await status('rm notes/a')]).toEqual([2, 2, 0]);
  project.git('switch', '-q', '-c', 'feature');
  project.configure('guard.readonly = ["notes"]');
  expect([
    await status('git push -f'),
    await status('git commit -n', { ALLOW_NO_VERIFY: '1' }),
    await status('rm notes/a'),
  ]).toEqual([0, 0, 2]);
  expect(session.worker()).toBe(worker);
});

test("the prompt does not wait for the tree to be recorded, and the turn's first call that may write does", async () => {
  const { box, project, session } = await warm();
  project.git('config', 'filter.slow.clean', 'until [ -e ~/go ]; do sleep 0.05; done; cat');
  project.write({ '.git/info/attributes': 'mine.txt filter=slow', 'mine.txt': 'mine' });
  await session.send('UserPromptSubmit');
  expect((await session.check('Bash', { command: 'ls' })).status).toBe(0);
  const call = session.check('Bash', { command: 'make' });
  expect(await Promise.race([call, sleep(500)])).toBeUndefined();
  box.write({ go: '' });
  expect((await call).status).toBe(0);
});
