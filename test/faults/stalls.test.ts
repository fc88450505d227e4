import { describe, expect, test } from 'vitest';
import { processIdOf, signalGroup } from '../../lib/core/system/process-id.ts';
import { sleep } from '../../lib/core/system/waiting.ts';
import { setUp } from '../support/repo.ts';

const SOON = { timeout: 20_000 };
/** What pre-commit does with unstaged changes. Its first run hangs while they are out of the files. */
const STASHING_HOOK = `#!/bin/sh
git diff >.git/patch; git checkout -q -- .
[ -e ~/stashed ] || { ps -o pgid= -p $$ >~/group; : >~/stashed; sleep 600; }
[ ! -s .git/patch ] || git apply .git/patch
`;

/** Returns in the middle of a Stop, when the agent's work on a file that the person had changed is out of the tree. */
async function midHook(warm) {
  const context = setUp({ warm, files: { 'a.txt': 'old\n' } });
  const { box, project, session } = context;
  project.write({ '.git/hooks/pre-commit': STASHING_HOOK, 'a.txt': 'mine\n' });
  await session.working();
  project.write({ 'a.txt': 'mine\nwork\n' });
  await session.rest();
  const stop = session.launch('Stop', session.payload('Stop'));
  await expect.poll(() => box.has('stashed'), SOON).toBe(true);
  expect(project.read('a.txt')).toBe('mine\n');
  return { ...context, stop };
}

async function killEverything({ box, session, stop }) {
  signalGroup(stop.child.pid, 'SIGKILL');
  signalGroup(Number(box.read('group')), 'SIGKILL');
  await Promise.all([stop.done, session.kill()]);
}

describe('while a commit hook has set work aside', () => {
  test.each(['SIGSTOP', 'SIGKILL'])('the worker gets %s: the work is put back and committed', async (signal) => {
    const { project, session, stop } = await midHook(true);
    process.kill(session.worker(), signal);
    const reply = await stop.done;
    expect([project.read('a.txt'), project.git('show', 'HEAD:a.txt')]).toEqual(['mine\nwork\n', 'mine\nwork']);
    expect(`${reply.person} ${(await session.prompt()).person}`).toContain('They are back');
  });

  test('everything is killed: the next session puts it back, and says so', async () => {
    const context = await midHook(false);
    await killEverything(context);
    const next = context.project.session();
    expect(`${(await next.start()).person} ${(await next.prompt()).person}`).toContain(
      'a.txt set aside. They are back',
    );
    expect(context.project.read('a.txt')).toBe('mine\nwork\n');
  });

  test('everything is killed and the person edits on: their edit stays, and the work is where they are told', async () => {
    const context = await midHook(false);
    const { project } = context;
    await killEverything(context);
    const next = project.write({ 'a.txt': 'mine\nlater\n' }).session();
    expect(`${(await next.start()).person} ${(await next.prompt()).person}`).toContain('belay snapshots');
    expect(project.read('a.txt')).toBe('mine\nlater\n');
    const kept = project.git('log', '--format=', '-p', '--glob=refs/belay/snapshots', '--', 'a.txt');
    expect(kept).toContain('+work');
  });
});

test('a worker that is busy and silent is waited for', async () => {
  const { box, project } = setUp({ warm: true });
  // It blocks the worker's only thread, as a slow synchronous call does.
  box.write({
    'busy.cjs': `process.on('SIGUSR2', () => {
      require('node:fs').writeFileSync(process.env.HOME + '/busy', '');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);
    });`,
  });
  const session = project.session({ env: { NODE_OPTIONS: `--require ${box.path('busy.cjs')}` } });
  await session.warmUp();
  const worker = session.worker();
  process.kill(worker, 'SIGUSR2');
  await expect.poll(() => box.has('busy'), SOON).toBe(true);
  expect((await session.check('Bash', { command: 'ls' })).status).toBe(0);
  expect([session.worker(), processIdOf(worker)]).toEqual([worker, expect.any(String)]);
});

test('a call that sleeps past its deadline with the machine passes, and the worker lives', async () => {
  const { box, session } = setUp({ warm: true });
  const launcher = '.claude/hooks/belay/run.sh';
  box.write({ [launcher]: box.read(launcher).replace('deadline=15', 'deadline=5') });
  await session.warmUp();
  const worker = session.worker();
  process.kill(worker, 'SIGSTOP');
  const { child, done } = session.launch(
    'PreToolUse',
    session.payload('PreToolUse', { tool_input: { command: 'ls' } }),
  );
  await expect.poll(() => box.run('find', [box.places.state, '-name', '*.request']).stdout, SOON).not.toBe('');
  signalGroup(child.pid, 'SIGSTOP');
  await sleep(6000);
  process.kill(worker, 'SIGCONT');
  signalGroup(child.pid, 'SIGCONT');
  expect(await done).toMatchObject({ status: 0, stderr: '' });
  expect(session.worker()).toBe(worker);
});

test('a call that reaches several repositories which cannot be recorded in time passes', async () => {
  const { box, session } = setUp({ warm: true });
  const slow = ['a', 'b', 'c', 'd'].map((name) => box.project(name));
  for (const project of slow) {
    project.git('config', 'filter.slow.clean', 'until [ -e ~/go ]; do sleep 0.2; done; cat');
    project.write({ '.git/info/attributes': 'mine.txt filter=slow', 'mine.txt': 'mine' });
  }
  const command = `touch ${slow.map((project) => project.path('new.txt')).join(' ')}`;
  const { status } = await session.check('Bash', { command });
  box.write({ go: '' });
  expect(status).toBe(0);
});
