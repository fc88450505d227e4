import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

test("it gives the request, the last words, and the subjects of belay's commits and the agent's", async () => {
  const project = sandbox().project();
  const session = project.session();
  await session.prompt('Round the totals');
  await session.shell('echo a >a && git add a && git commit -qm "Round each line"');
  await session.write('b', 'b');
  await session.stop({ last_assistant_message: 'Refunds are left.\n\nCommit: Round the sum' });
  const { stdout } = project.belay('report');
  expect(stdout).toMatch(/Asked +Round the totals\n +Said +Refunds are left.\n/);
  expect(stdout).toMatch(/Commits +\w{7} Round each line\n +\w{7} Round the sum\n/);
});

test.each([40, 80])('every line of report, log and rules fits in %i columns', async (columns) => {
  const box = sandbox();
  const project = box.project(`shop-${'long-'.repeat(20)}name`);
  const session = project.session();
  await session.prompt('合計を丸める'.repeat(30));
  await session.check('Bash', { command: `git reset --hard ${'x'.repeat(200)}` });
  await session.write('a', 'a');
  await session.stop({ last_assistant_message: 'Rounded them. '.repeat(100) });
  const widthOf = (line) => line.replace(/[\u3000-\u9FFF]/g, '..').length;
  for (const args of [['report', '--since', '7d'], ['log'], ['rules']]) {
    const { stdout } = project.run(box.path('.local/bin/belay'), args, { env: { COLUMNS: String(columns) } });
    expect(stdout.length).toBeGreaterThan(300);
    expect(stdout.split('\n').filter((line) => widthOf(line) > columns)).toEqual([]);
  }
});
