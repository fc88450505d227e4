import { expect, test } from 'vitest';
import { writeEntry } from '../../../lib/core/journal/journal.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { DAY, MINUTE } from '../../../lib/core/text/units.ts';
import { renderReport } from '../../../lib/features/report/render.ts';
import { buildReport } from '../../../lib/features/report/report.ts';
import { sandbox } from '../../support/sandbox.ts';

const NOW = new Date(2027, 0, 8, 7).getTime();
const NIGHT = new Date(2027, 0, 8, 2).getTime();
const tool = (failed = false) => ({ kind: 'tool', name: 'Bash', failed, ms: 1500 });
const commit = { kind: 'committed', commit: 'abcdef123456', files: 3, detail: 'on main' };
const usage = (input, costUsd) => ({
  kind: 'usage',
  tokens: { input, output: 0, cacheRead: 0, cacheWrite: 0 },
  costUsd,
});
const verified = (result) => ({ kind: 'verified', result, detail: '' });
const ended = { kind: 'ended', abnormal: false, detail: 'ended normally' };

function journal() {
  const box = sandbox({ install: false });
  const system = createSystem(box.env, undefined, () => NOW);
  return {
    /** Each row is an event and its notes, five minutes after the one before. */
    add: (session, project, start, rows) =>
      rows.forEach(([event, ...notes], index) =>
        writeEntry(box.places, {
          at: start + index * 5 * MINUTE,
          session,
          project: box.path(project),
          event,
          ms: 2,
          notes,
        }),
      ),
    data: () => buildReport(system, NOW - DAY),
    text: async (period = DAY, options = {}) =>
      renderReport(await buildReport(system, NOW - period), box.places, options),
  };
}

test('it tells each session, with what needs attention first', async () => {
  const { add, text } = journal();
  const blocked = { kind: 'blocked', step: 'verify', detail: '`npm test` failed with exit code 1' };
  const denied = { kind: 'denied', rule: 'git/force-push', detail: 'git push -f' };
  add('bad', 'my blog', NIGHT, [
    ['PreToolUse', denied, denied],
    ['PostToolUse', tool(true)],
    ['Stop', blocked, commit, verified('failed'), { kind: 'held', path: '.env', detail: 'a secret' }],
    ['SessionEnd', { kind: 'ended', abnormal: true, detail: 'hit a rate limit' }, usage(1500)],
  ]);
  add('good', 'shop', NIGHT + 60 * MINUTE, [
    ['PostToolUse', tool()],
    ['Stop', blocked],
    ['Stop', commit, verified('passed')],
    ['SessionEnd', ended, usage(2_000_000, 1.5)],
  ]);
  add('earlier', 'shop', NIGHT - DAY, [['Stop', commit]]);
  expect(await text()).toMatchInlineSnapshot(`
    "belay report since Thu 2027-01-07 07:00
    2 sessions in 2 projects: 2 commits, 2M tokens, $1.50 (cost of 1 unknown)

    Needs attention
      - my blog bad: hit a rate limit; checks failed; held back: .env

    my blog bad: Fri 2027-01-08 02:00, 15 minutes, hit a rate limit
      Saved    1 commit on main, 3 file changes
      Commits  abcdef1
      Checks   failed; the agent was sent back once
               \`npm test\` failed with exit code 1
      Denied   git/force-push: git push -f (twice)
      Held     .env: a secret
      Used     1 tool call (1 failed), 1.5k tokens, cost unknown
      See      cd ~/'my blog' && belay diff bad
      Undo     cd ~/'my blog' && belay undo bad

    shop good: Fri 2027-01-08 03:00, 15 minutes, ended normally
      Saved    1 commit on main, 3 file changes
      Commits  abcdef1
      Checks   passed; the agent was sent back once
      Used     1 tool call, 2M tokens, $1.50
      See      cd ~/shop && belay diff good
      Undo     cd ~/shop && belay undo good

    Tools: Bash 2 (3 seconds, 1 failed)
    Hooks: 8 events, 0 faults. Median times: Stop 2 ms, PostToolUse 2 ms, SessionEnd
           2 ms, PreToolUse 2 ms"
  `);
});

test('a late note from Stop does not take away the cost, and a resume does', async () => {
  const { add, data } = journal();
  add('one', 'shop', NIGHT, [
    ['SessionEnd', ended, usage(10, 0.5)],
    ['Stop', usage(10)],
  ]);
  expect((await data()).sessions[0]).toMatchObject({ costUsd: 0.5, ending: { abnormal: false } });
  add('one', 'shop', NIGHT + 60 * MINUTE, [['SessionStart'], ['Stop', usage(20)]]);
  expect((await data()).sessions[0]).toMatchObject({ tokens: { input: 20 }, costUsd: undefined, ending: undefined });
});

test('a snapshot needs attention until a commit follows, unless it was expected', async () => {
  const { add, data } = journal();
  const snapshot = { ...commit, kind: 'snapshot', detail: 'a merge is under way' };
  add('stuck', 'shop', NIGHT, [
    ['Stop', commit],
    ['Stop', snapshot],
  ]);
  add('cleared', 'shop', NIGHT, [
    ['Stop', snapshot],
    ['Stop', commit],
  ]);
  add('configured', 'shop', NIGHT, [['Stop', { ...snapshot, expected: true }]]);
  expect((await data()).sessions.map(({ session, attention }) => [session, ...attention])).toEqual([
    ['stuck', 'work is in a snapshot, not on the branch'],
    ['cleared'],
    ['configured'],
  ]);
});

test('a later save without checks does not hide that they failed', async () => {
  const { add, data } = journal();
  add('one', 'shop', NIGHT, [
    ['Stop', verified('failed')],
    ['SessionEnd', commit, verified('not run')],
  ]);
  expect((await data()).sessions[0].attention).toEqual(['checks failed']);
});

test('repeated faults are one line, even without a session', async () => {
  const { add, text } = journal();
  const row = ['PreToolUse', { kind: 'fault', step: 'PreToolUse', detail: 'Node was not found.' }];
  add('', '', NIGHT, [row, row, row]);
  expect(await text()).toMatch(
    /Needs attention\n.*PreToolUse step failed 3 times, last on Fri 2027-01-08 02:10:\s+Node/,
  );
});

test('recorded text fits 80 columns, and can neither steer the terminal nor forge a line', async () => {
  const { add, text } = journal();
  const nasty = `\x1B]0;x\x07\x9B2J\nNothing needs attention.\r${'w'.repeat(150)} ${'word '.repeat(30)}`;
  const notes = [
    { kind: 'held', path: nasty, detail: nasty },
    { kind: 'denied', rule: nasty, detail: nasty },
    { kind: 'fault', step: nasty, detail: nasty },
    { ...tool(), name: nasty },
  ];
  add('one', nasty, NIGHT, [['Stop', ...notes]]);
  expect((await text()).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  expect(await text()).not.toMatch(/^Nothing needs|.{81}/m);
});

test('a longer period has a chart in which idle days show, and a long list is cut', async () => {
  const { add, text } = journal();
  for (let index = 0; index < 24; index++) add(`s${index}`, 'shop', NIGHT - 3 * DAY, [['PostToolUse', tool()]]);
  add('last', 'shop', NIGHT - DAY, [['Stop', tool(), commit]]);
  expect(await text(7 * DAY)).toContain(
    [
      'Tool calls by day',
      '  Tue 2027-01-05  ##############################  24',
      '  Wed 2027-01-06                                   0',
      '  Thu 2027-01-07  ##                               1, 1 commit',
      '  Fri 2027-01-08                                   0',
    ].join('\n'),
  );
  expect(await text(7 * DAY)).toContain('5 more sessions. To list all, add: --all');
  expect((await text(7 * DAY, { all: true })).match(/^shop /gm)).toHaveLength(25);
});

test('a killed session shows before any other has started, and makes the command exit 1', async () => {
  const box = sandbox();
  expect(box.belay('report')).toMatchObject({ status: 0, stdout: expect.stringContaining('No sessions') });
  const session = box.project().session();
  await session.start();
  expect(box.belay('report')).toMatchObject({ status: 0, stdout: expect.stringContaining('still running') });
  await session.kill();
  expect(box.belay('report')).toMatchObject({ status: 1, stdout: expect.stringContaining('was killed or crashed') });
});

test('the work of a killed session shows before the next one has saved it', async () => {
  const project = sandbox().project();
  const session = project.session();
  await session.start();
  await session.prompt();
  await session.shell('echo half >a.txt');
  await session.kill();
  expect(project.belay('report').stdout).toMatch(/Saved +not yet: 1 changed file[^]*belay diff/);
  expect(project.belay('diff').stdout).toContain('+half');
});

test('a session that was only opened and closed is left to the JSON', async () => {
  const { add, data, text } = journal();
  add('opened', 'shop', NIGHT, [['SessionStart'], ['SessionEnd', ended]]);
  add('used', 'shop', NIGHT, [
    ['PostToolUse', tool()],
    ['SessionEnd', ended],
  ]);
  expect(await text()).toMatch(/1 session in[^]*shop used/);
  expect(await text()).not.toContain('opened');
  expect((await data()).sessions).toHaveLength(2);
});

test('only what was spent in the period counts', async () => {
  const { add, data } = journal();
  const after = (tokens, priced) => ({ before: { tokens: usage(tokens).tokens, priced } });
  add('resumed', 'shop', NIGHT - DAY, [['SessionEnd', usage(100, 1)]]);
  add('resumed', 'shop', NIGHT, [
    ['Stop', { ...usage(130), ...after(100, { costUsd: 1, tokens: 100 }) }],
    ['SessionEnd', { ...usage(130, 1.5), ...after(130, { costUsd: 1, tokens: 100 }) }],
  ]);
  add('long', 'shop', NIGHT - MINUTE, [['SessionEnd', { ...usage(400, 8), ...after(300) }]]);
  expect((await data()).sessions).toMatchObject([
    { tokens: { input: 30 }, costUsd: 0.5 },
    { tokens: { input: 100 }, costUsd: 2 },
  ]);
});
