import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hasTool, sandbox } from '../../support/sandbox.ts';
import { githubToken } from '../../support/secrets.ts';

const NIGHT = { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } };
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

test("a subagent's worktree is formatted and checked, and can be undone also once it is merged and gone", async () => {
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
  expect(project.belay('report').stdout).toMatch(/Checks +failed[^]*cd ~\/side && belay undo/);

  project.git('merge', '-q', 'side');
  project.git('worktree', 'remove', side.dir);
  expect(project.json('undo').files).toEqual(['a.ts']);
});

test.each([
  [{ a: 'a' }, 'Added it.', []],
  [{ a: 'a' }, 'Added it. Would you like me to add tests too?', []],
  [{ a: 'a' }, 'I added the model. Which database should it use?\n\nCommit: Add the model', ['ended in a question']],
  [{}, 'There is nothing to do.', ['changed nothing']],
])('a night that wrote %j and said %j', async (files, last_assistant_message, concerns) => {
  const project = sandbox().project();
  await project.session(NIGHT).turn(files, { last_assistant_message });
  await project.session().turn({}, { last_assistant_message });
  expect(attention(project)).toEqual(concerns);
});

test.each([
  [1, ['the client refused 1 of 2 tool calls, so check its permissions']],
  [4, []],
])('one refused call beside %i that ran', async (ran, concerns) => {
  const project = sandbox().project();
  const session = project.session(NIGHT);
  await session.prompt();
  await session.check('Bash', { command: 'npm test' });
  for (let index = 0; index < ran; index++) await session.write(`${index}.txt`, 'text');
  await session.stop();
  expect(attention(project)).toEqual(concerns);
  expect(project.belay('report').stdout).toContain(', 1 refused');
});

test('a snapshot needs attention until its files are committed, whoever does that', async () => {
  const project = sandbox().project();
  project.write({ mine: 'mine' }).git('checkout', '-q', '--detach');
  await project.session().turn({ a: 'a', b: 'b' });
  project.git('checkout', '-q', 'main');
  for (const name of ['a', 'b']) {
    expect(attention(project)).toEqual(['work is in a snapshot, not on the branch']);
    project.git('add', name);
    project.git('commit', '-qm', name);
  }
  expect(attention(project)).toEqual([]);
});

test('a paused project, and changes that await approval', async () => {
  const project = sandbox().project('shop', { config: '# approved' });
  await project.session().turn({ a: 'a' });
  project.write({ '.claude/belay.toml': 'verify.run = ["true"]' }).belay('pause');
  expect(project.json('report').pauses.map(({ why }) => why)).toEqual([
    expect.stringContaining('belay resume'),
    expect.stringContaining('belay trust'),
  ]);
});

test.skipIf(!hasTool('ruff'))('lint findings that the agent ignores still need attention', async () => {
  const project = sandbox().project();
  const session = project.session();
  await session.prompt();
  await session.shell("echo 'print(nope)' >a.py");
  expect((await session.stop()).block).toContain('F821');
  expect((await session.stop({ stop_hook_active: true })).person).toContain('the agent changed nothing');
  expect(attention(project)).toEqual(['checks failed']);
});

test('a secret that the agent then takes out needs no attention', async () => {
  const project = sandbox().project();
  const session = project.session();
  expect((await session.turn({ 'keys.txt': githubToken(1) })).block).toContain('secrets');
  expect(attention(project)).toEqual(['held back: keys.txt']);
  await session.write('keys.txt', 'from the environment');
  await session.stop({ stop_hook_active: true });
  expect(attention(project)).toEqual([]);
});

test("a commit in a listed repository hides neither the project's snapshot nor its folder", async () => {
  const box = sandbox();
  const notes = box.project('notes', { optIn: false }).write({ 'day.txt': 'a' });
  const project = box.personal('commit.also = ["~/notes"]').project();
  project.git('checkout', '-q', '--detach');
  await project.session().turn({ 'a.txt': 'a' });
  expect(notes.git('status', '--porcelain')).toBe('');
  expect(attention(project)).toEqual(['work is in a snapshot, not on the branch']);
  expect(project.belay('report').stdout).toContain('cd ~/project && belay undo');
});
