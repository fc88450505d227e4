import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hasTool, sandbox } from '../../support/sandbox.ts';

const attention = (project) => project.json('report').sessions.flatMap((session) => session.attention);

test.skipIf(!hasTool('ruff'))('lint findings that the agent then fixes need no attention', async () => {
  const project = sandbox().project();
  const session = project.session();
  await session.prompt();
  await session.shell("echo 'print(nope)' >a.py");
  expect((await session.stop()).block).toContain('F821');
  await session.write('a.py', 'print(1)\n');
  await session.stop({ stop_hook_active: true });
  expect(attention(project)).toEqual([]);
});

test('a held file is named once, and only while it is there', async () => {
  const project = sandbox().project();
  for (const name of ['a', 'b']) await project.session().turn({ [name]: name, '.env': 'A=1' });
  expect(attention(project)).toEqual(['held back: .env']);
  rmSync(project.path('.env'));
  expect(attention(project)).toEqual([]);
});

test("a subagent's worktree is formatted, shown as unchecked, and can be undone also once it is merged and gone", async () => {
  const box = sandbox();
  const project = box.project('project', { config: 'verify.run = ["false"]' });
  const session = project.session();
  await session.working();
  project.git('worktree', 'add', '-q', box.path('side'));
  const side = box.at(box.path('side'));
  const finish = await session.begin('Bash', { command: './work.sh' }, { cwd: side.dir });
  side.write({ 'a.ts': 'const  a=1' });
  await finish();
  await session.stop();
  expect(side.git('show', 'HEAD:a.ts')).toBe('const a = 1;');
  expect(project.belay('report').stdout).toMatch(/Checks +not run[^]*cd ~\/side && belay undo/);

  project.git('merge', '-q', 'side');
  project.git('worktree', 'remove', side.dir);
  expect(project.json('undo').files).toEqual(['a.ts']);
});
