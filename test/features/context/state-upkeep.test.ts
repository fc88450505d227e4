import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

const NIGHT = { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } };
const AGAIN = { stop_hook_active: true };
const withState = (config) => sandbox().project('shop', { files: { 'SESSION-STATE.md': 'Nothing yet.\n' }, config });

test('a night that left it alone is sent back once', async () => {
  const project = withState();
  const session = project.session(NIGHT);
  await session.start();
  const { block } = await session.turn({ a: 'a' }, { last_assistant_message: 'Half is done. Before or after tax?' });
  expect(block).toContain('SESSION-STATE.md');
  expect((await session.stop({ ...AGAIN, last_assistant_message: 'No need.' })).block).toBeUndefined();
  expect((await session.turn({ b: 'b' })).block).toBeUndefined();
});

test('what the agent said before it was sent back for it is kept', async () => {
  const project = withState();
  const session = project.session(NIGHT);
  await session.turn({ a: 'a' }, { last_assistant_message: 'Half is done. Before or after tax?' });
  await session.write('SESSION-STATE.md', 'Half.\n');
  await session.stop({ ...AGAIN, last_assistant_message: 'Noted.' });
  expect(project.json('report').sessions).toMatchObject([
    { said: 'Half is done. Before or after tax?\n\nNoted.', attention: ['ended in a question'], sentBack: 0 },
  ]);
});

test.each([
  ['updated it', { a: 'a', 'SESSION-STATE.md': 'Done.\n' }],
  ['changed nothing', {}],
  ['may not write to it', { a: 'a' }, 'guard.readonly = ["SESSION-STATE.md"]'],
])('a night that %s is not', async (_, files, config = undefined) => {
  expect((await withState(config).session(NIGHT).turn(files)).block).toBeUndefined();
});

test('it is asked for only once the checks have had their say', async () => {
  const session = withState('verify.run = ["test -e fixed"]').session(NIGHT);
  expect((await session.turn({ a: 'a' })).block).not.toContain('SESSION-STATE.md');
  await session.write('fixed', '');
  expect((await session.stop(AGAIN)).block).toContain('SESSION-STATE.md');
});

test('by day it gets one note when it is well behind, counting snapshots', async () => {
  const project = withState('commit.mode = "snapshot"');
  const session = project.session();
  const replies = [];
  for (let turn = 0; turn < 6; turn++) replies.push(await session.turn({ a: `${turn}` }));
  expect(replies.filter(({ block }) => block)).toEqual([]);
  expect(replies.map(({ person = '' }) => person.includes('fallen behind'))).toEqual([
    false,
    false,
    false,
    false,
    true,
    false,
  ]);
  expect(project.belay('context').stdout).toContain('6 snapshots since; it may be stale');
});
