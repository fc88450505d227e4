import { expect, test } from 'vitest';
import { processIdOf } from '../../lib/core/system/process-id.ts';
import { setUp } from '../support/repo.ts';

test('cleanup waits for the last session in the worktree', async () => {
  const { box, project, session: parent } = setUp({ config: 'cleanup.run = ["echo >>~/cleaned"]' });
  await parent.start();
  await parent.working('claude -p "One question"');
  const child = project.session();
  await child.start();
  await child.turn({});
  await child.end();
  expect(box.has('cleaned')).toBe(false);
  await parent.stop();
  await parent.end();
  expect(box.read('cleaned')).toBe('\n');
});

test('a session that a cleanup command starts does not clean up in turn', async () => {
  const { box, project, session } = setUp({ config: 'cleanup.run = ["echo >>~/cleaned; sh ~/child <~/ending"]' });
  const child = project.session();
  box.write({ child: child.command('SessionEnd'), ending: child.payload('SessionEnd') });
  await session.start();
  await session.end();
  expect(box.read('cleaned')).toBe('\n');
  expect(box.notes('skipped')).toMatchObject([{ detail: 'A cleanup command started this session.' }]);
});

test.each([
  ['pass', 'true', 'passed'],
  ['fail', 'false', 'failed'],
])("a check's background child serves the next check, and is ended when they %s", async (_, last, result) => {
  const run = ["(trap '' TERM; exec sleep 60) & echo $! >~/pid", 'kill -0 $(cat ~/pid) && : >~/served', last];
  const { box, session } = setUp({ config: `verify.run = ${JSON.stringify(run)}` });
  await session.turn({ 'a.txt': 'a' });
  expect([box.has('served'), box.notes('verified')[0].result]).toEqual([true, result]);
  await expect.poll(() => processIdOf(Number(box.read('pid'))), { timeout: 20_000 }).toBeUndefined();
});
