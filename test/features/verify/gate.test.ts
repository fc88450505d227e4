import { readFileSync, statSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readVerdicts } from '../../../lib/core/verdict/record.ts';
import { replayGate } from '../../../lib/features/verify/replay.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';

/** Prints the file `state`, and passes if it says "ok". Each run is counted outside the project. */
const CHECK = '#!/bin/sh\nprintf x >>"$HOME/runs"\ncat state\ngrep -qx ok state\n';
const FAILING = { state: '--- FAIL: TestTotal (0.01s)\n    got 35, want 25\n' };
const PASSING = { state: 'ok\n' };
const AGAIN = { stop_hook_active: true };
const QUESTION = { last_assistant_message: 'Before or after tax?' };
const SUBAGENT = { background_tasks: [{ type: 'subagent', status: 'running' }] };

const NIGHT = { CLAUDE_CODE_SESSION_ATTENDED: '0' };
const gateVerdicts = (box) => [...readVerdicts(box.places)].filter(({ kind }) => kind === 'gate');

async function tryAgain(session, attempt) {
  await session.write('attempt', `${attempt}\n`);
  return session.stop(AGAIN);
}

function checked({ warm = false, verify = 'run = ["./check"]', env } = {}) {
  const box = sandbox({ warm }).write({ runs: '' });
  const project = box.project('shop', { files: { check: CHECK, state: 'new\n' }, config: `[verify]\n${verify}` });
  return {
    box,
    project,
    session: project.session({ env }),
    runs: () => box.read('runs').length,
    trailer: () => project.git('log', '-1', '--format=%(trailers:key=Belay-Verified,valueonly)'),
  };
}

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('failing work is saved and sent back, and the fix ends in a verified commit', async () => {
    const { session, trailer } = checked({ warm });
    const { block } = await session.turn(FAILING);
    expect(block).toContain('`./check` failed with exit code 1:\n--- FAIL: TestTotal');
    expect(readFileSync(/Full log: (.+)/.exec(block)[1], 'utf8')).toBe(FAILING.state);
    expect(trailer()).toBe('failed');

    await session.write('state', PASSING.state);
    expect((await session.stop(AGAIN)).block).toBeUndefined();
    expect(trailer()).toBe('passed');
  });

  test('it lets go after three blocks, and after that blocks only for a new failure', async () => {
    const { box, session, runs } = checked({ warm });
    expect((await session.turn(FAILING)).block).toContain('1 of 3');
    expect((await tryAgain(session, 1)).block).toContain('2 of 3');
    expect((await tryAgain(session, 2)).block).toContain('3 of 3');
    expect(await tryAgain(session, 3)).toMatchObject({
      block: undefined,
      person: expect.stringContaining('still fail'),
    });

    const reminder = { block: undefined, person: expect.stringMatching(/as they did before.*TestTotal/) };
    expect(await session.turn({})).toMatchObject(reminder);
    expect(runs()).toBe(4);
    expect(await session.turn({ state: FAILING.state.replace('0.01', '0.32') })).toMatchObject(reminder);
    expect((await session.turn({ state: `${FAILING.state}--- FAIL: TestTax\n` })).block).toContain('1 of 3');

    const replayed = gateVerdicts(box).map((record) => replayGate(record));
    expect(replayed.map(({ after }) => after)).toEqual(
      ['block', 'block', 'block', 'let go', 'remind', 'remind', 'block'].map((action) => `${action} (failed)`),
    );
    expect(replayed.filter(({ before, after }) => before !== after)).toEqual([]);
  });

  test('nothing runs without a change, for a question, or while subagents work', async () => {
    const { session, runs, trailer } = checked({ warm });
    await session.turn({});
    await session.turn(FAILING, { last_assistant_message: 'Before or after tax?' });
    expect(trailer()).toBe('not run');
    await session.turn({}, SUBAGENT);
    expect(runs()).toBe(0);
    expect((await session.turn({})).block).toContain('TestTotal');
  });

  test('a pass holds for that content and those commands, whatever the times of the files', async () => {
    const { project, session, runs } = checked({ warm });
    await session.turn(PASSING);
    utimesSync(project.path('state'), 1, 1);
    await session.turn({});
    expect(runs()).toBe(1);

    await session.working();
    utimesSync(project.write({ state: 'no\n' }).path('state'), 2, 2);
    expect((await session.stop()).block).toContain('failed');
    expect((await session.turn(PASSING)).block).toBeUndefined();
    expect(runs()).toBe(2);

    project.write({ '.git/info/exclude': '*.local.toml', '.claude/belay.local.toml': 'verify.run = ["false"]' });
    project.belay('trust');
    await session.turn({ state: 'no\n' }, QUESTION);
    expect((await session.turn(PASSING)).block).toContain('`false` failed with exit code 1 and printed nothing.');
  });
});

describe('no turn is spent in vain', () => {
  test.each([AGAIN, {}])('an agent that changed nothing is not sent back again (%j)', async (fields) => {
    const { box, session } = checked();
    await session.turn(FAILING);
    expect(await session.stop(fields)).toMatchObject({
      block: undefined,
      person: expect.stringContaining('changed nothing'),
    });
    expect(gateVerdicts(box).map((record) => replayGate(record).after)).toEqual(['block (failed)', 'let go (failed)']);
  });

  test('mending the machine counts as a change when it brings another failure to light', async () => {
    const { box, session } = checked({ verify: 'run = ["test -e ../service", "./check"]' });
    await session.turn(FAILING);
    box.write({ service: '' });
    expect((await session.stop(AGAIN)).block).toContain('TestTotal');
  });

  test('plan mode is not sent back, and the work is checked afterwards', async () => {
    const { session, runs } = checked();
    await session.turn(FAILING, QUESTION);
    expect((await session.turn({}, { permission_mode: 'plan' })).block).toBeUndefined();
    expect(runs()).toBe(0);
    expect((await session.turn({})).block).toContain('TestTotal');
  });

  test('a turn that only moved HEAD is not checked', async () => {
    const { project, session, runs } = checked();
    project.git('branch', 'broken');
    await session.turn(PASSING);
    await session.prompt();
    await session.shell('git checkout -q broken');
    expect([(await session.stop()).block, runs()]).toEqual([undefined, 1]);
  });

  test('a failure from before the session is named so and blocks once, and a new one as usual', async () => {
    const { project, session } = checked();
    project.write(FAILING).belay('verify');
    await session.start();
    expect((await session.turn({ a: 'a' })).block).toContain('before this session began');
    expect(await tryAgain(session, 1)).toMatchObject({
      block: undefined,
      person: expect.stringContaining('before this session'),
    });
    expect((await session.turn({ state: `${FAILING.state}--- FAIL: TestTax\n` })).block).toContain('1 of 3');
  });

  test('a failure that had been fixed is new when it comes back', async () => {
    const { project, session } = checked();
    for (const state of [FAILING, PASSING]) project.write(state).belay('verify');
    await session.start();
    expect((await session.turn(FAILING)).block).toContain('1 of 3');
  });
});

test('each worktree that the session changed is checked, and one failure is not hidden by a pass', async () => {
  const { box, project, session } = checked();
  const side = box.at(box.path('side'));
  project.git('worktree', 'add', '-q', side.dir);
  await session.prompt();
  await session.write(side.path('state'), FAILING.state);
  await session.stop(QUESTION);
  expect((await session.turn(PASSING)).block).toMatch(/the work in ~\/side is not ready[^]*TestTotal/);
  expect(box.json('report').sessions[0].attention).toEqual(['checks failed']);

  await session.write(side.path('state'), PASSING.state);
  expect((await session.stop(AGAIN)).block).toBeUndefined();
  expect(side.git('log', '-1')).toContain('Belay-Verified: passed');
  expect(box.json('report').sessions[0].attention).toEqual([]);
});

test('an unattended question is checked', async () => {
  const { session } = checked({ env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } });
  expect((await session.turn(FAILING, { last_assistant_message: 'Before or after tax?' })).block).toBeDefined();
});

test('a new turn has three blocks again, but waiting for subagents does not renew them', async () => {
  const { session } = checked();
  await session.turn(FAILING);
  expect((await session.turn({ attempt: '1' })).block).toContain('1 of 3');
  await session.stop({ ...AGAIN, ...SUBAGENT });
  expect((await session.turn({ attempt: '2' })).block).toContain('2 of 3');
});

test('belay verify earns the mark, and a failure of the same content takes it back', async () => {
  const { box, project, session, runs, trailer } = checked({ verify: 'run = ["./check", "test ! -e ../outage"]' });
  await session.working();
  expect(project.belay('verify')).toMatchObject({ status: 1, stdout: expect.stringContaining('`./check` failed') });
  expect(project.write(PASSING).belay('verify')).toMatchObject({ status: 0, stdout: '2 checks passed.\n' });
  await session.stop();
  expect([runs(), trailer()]).toEqual([2, 'passed']);

  box.write({ outage: '' });
  expect(project.json('verify').result).toBe('failed');
  await session.turn(FAILING, QUESTION);
  expect((await session.turn(PASSING)).block).toContain('outage');
});

test('belay verify says how to set checks up when there are none', () => {
  const result = sandbox().project().belay('verify');
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('under [verify]') });
});

test('belay verify works outside a repository', () => {
  const box = sandbox();
  const folder = box.at(box.path('plain')).configure('[verify]\nrun = ["true"]');
  expect(folder.belay('verify')).toMatchObject({ status: 0, stdout: '1 check passed.\n' });
});

test('a result is journaled even when there is nothing new to save', async () => {
  const { box, session } = checked({ verify: 'run = ["test -e ../service"]' });
  await session.turn(PASSING);
  box.write({ service: '' });
  await session.stop(AGAIN);
  expect(box.notes('verified').map(({ result }) => result)).toEqual(['failed', 'passed']);
});

test('a snapshot that the configuration asks for needs no attention', async () => {
  const { box, session } = checked({ verify: '[commit]\nmode = "snapshot"' });
  await session.turn(PASSING);
  expect(box.json('report').sessions).toMatchObject([{ snapshot: { files: 1 }, attention: [] }]);
});

test('content that changed while the checks ran earns no mark', async () => {
  const { session, runs } = checked({ verify: 'run = ["./check && echo run >>history"]' });
  await session.turn({ ...PASSING, history: '' });
  await session.turn({ history: '' });
  expect(runs()).toBe(2);
});

test('a check that hangs is ended, and the work is saved as timed out', async () => {
  const { session, trailer } = checked({ verify: 'run = ["sleep 600 & wait"]\ntimeout_seconds = 0.2' });
  expect((await session.turn(PASSING)).block).toContain('timed out');
  expect(trailer()).toBe('timed out');
});

test('work that a check destroys is in a snapshot', async () => {
  const { project, session } = checked({ verify: 'run = ["rm draft.txt"]' });
  await session.turn({ 'draft.txt': 'the only copy\n' });
  expect(project.git('log', '--all', '-p')).toContain('+the only copy');
});

test('a pass with a file held back is partial', async () => {
  const { session, trailer } = checked();
  await session.turn({ ...PASSING, '.env': 'PORT=1\n' });
  expect(trailer()).toBe('partial');
});

test('a flood of output and lint findings still makes a short message and a bounded log', async () => {
  const { box, session } = checked({
    verify: `run = ["yes 'a test passed' | head -c 20000000; echo; ./check"]
      [[format.tools]]
      paths = ["*.txt"]
      run = ["sh", "-c", "seq -f 'a.txt:%g:1: unused import' 500; exit 1"]`,
    env: NIGHT,
  });
  const { block } = await session.turn({ state: FAILING.state.repeat(100), 'a.txt': 'text\n' });
  expect(block).toMatch(/TestTotal[^]*Full log[^]*Lint findings:[^]*unused import/);
  expect(block.length).toBeLessThan(2000);
  expect(statSync(/Full log: (.+)/.exec(block)[1]).size).toBeLessThan(9_000_000);
  expect(box.notes('blocked')).toHaveLength(1);
});

test('lint findings block even with no commands', async () => {
  const verify = `[[format.tools]]\npaths = ["*.txt"]\nrun = ["sh", "-c", "echo 'a.txt:1:1: unused import'; exit 1"]`;
  expect((await checked({ verify, env: NIGHT }).session.turn({ 'a.txt': 'text\n' })).block).toContain('unused import');
});

test('a verdict cannot be replayed for commands that were never run', async () => {
  const { box, session } = checked();
  await session.turn(FAILING);
  const [record] = gateVerdicts(box);
  const withCommands = (run) => replayGate(record, { ...record.config, verify: { run } });
  expect(withCommands([])).toMatchObject({ before: 'block (failed)', after: 'pass (not run)' });
  expect(() => withCommands(['make'])).toThrow('"failure of make" was not recorded');
});
