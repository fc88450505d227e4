import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sleep } from '../../../lib/core/system/waiting.ts';
import { MEGABYTE } from '../../../lib/core/text/units.ts';
import { changedIn, setUp, snapshots, subjects } from '../../support/repo.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';
import { noise } from '../../support/secrets.ts';

const DRAFT = 'import json\n\n\ndef draft(x):\n    return compute(x)\n';
const statusOf = (project) => project.git('status', '--porcelain');
/** Longer than belay allows for a hook to start. */
const aWhile = () => sleep(400);
const notice = (id, status) => `<task-notification>\n<task-id>${id}</task-id>\n<status>${status}</status>`;

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('a turn that only reads leaves alone what the person types, and sends nobody to fix it', async () => {
    const project = sandbox({ warm }).project();
    const session = project.session();
    await session.working('grep -r draft . | sort | head');
    project.write({ 'mine.py': DRAFT });
    expect((await session.stop()).stdout).toBe('');
    expect([project.read('mine.py'), subjects(project)]).toEqual([DRAFT, ['First commit']]);
  });

  test("the person's edits before, between and after the agent's in one file stay theirs", async () => {
    const lines = (...words) => words.join('\n\n\n');
    const { project, session } = setUp({ warm, files: { 'f.txt': lines(1, 2, 3, 4) } });
    await session.prompt();
    project.write({ 'f.txt': lines('mine', 2, 3, 4), 'notes.txt': 'mine' });
    await session.edit('f.txt', '2', 'agent');
    await aWhile();
    project.write({ 'f.txt': lines('mine', 'agent', 3, 'later') });
    await session.stop();
    expect(['HEAD~', 'HEAD'].map((commit) => project.git('show', `${commit}:f.txt`))).toEqual([
      lines('mine', 2, 3, 4),
      lines('mine', 'agent', 3, 4),
    ]);
    expect(statusOf(project)).toBe(' M f.txt\n?? notes.txt');
    project.check(project.belay('undo'));
    expect(project.read('f.txt')).toBe(lines('mine', 2, 3, 'later'));
  });

  test('work that the same turn destroys is in a checkpoint', async () => {
    const { project, session } = setUp({ warm });
    await session.prompt();
    await session.write('night.txt', 'three hours');
    await session.shell('rm night.txt');
    await session.stop();
    expect(project.belay('snapshots').stdout).toContain('2 checkpoints within turns');
    const { id } = project
      .json('snapshots', '--checkpoints')
      .find(({ subject }) => subject === 'checkpoint: add night.txt');
    project.check(project.belay('restore', id));
    expect(project.read('night.txt')).toBe('three hours');
  });
});

test('a command whose effects are known owns those paths and no other', async () => {
  const { project, session } = setUp();
  await session.working('sed -i s/a/b/ *.md && echo x >out.txt');
  project.write({ 'README.md': 'b', 'out.txt': 'x', 'mine.txt': 'mine' });
  await session.stop();
  expect(changedIn(project)).toEqual(['README.md', 'out.txt']);
});

test('neither the wait at a permission dialog nor a refused call owns anything', async () => {
  const { project, session } = setUp();
  await session.prompt();
  const finish = await session.begin('Bash', { command: './approved.sh' });
  project.write({ 'while-asked.txt': 'mine' });
  await aWhile();
  project.write({ 'own.txt': 'own' });
  await finish({ duration_ms: 5 });
  await session.check('Bash', { command: './refused.sh' });
  project.write({ 'after-refusal.txt': 'mine' });
  await session.stop();
  expect(changedIn(project)).toEqual(['own.txt']);
});

test("an MCP tool's and a subagent's changes are the session's", async () => {
  const { project, session } = setUp();
  await session.prompt();
  for (const [name, tool, fields] of [
    ['mcp.txt', 'mcp__files__write'],
    ['sub.txt', 'Bash', { agent_id: 'a1' }],
  ]) {
    const finish = await session.begin(tool, { command: './work.sh' }, fields);
    project.write({ [name]: name });
    await finish();
  }
  await session.stop();
  expect(changedIn(project)).toEqual(['mcp.txt', 'sub.txt']);
});

test('beside a person, what changes while a background task outlives its turn counts once that has ended', async () => {
  const { project, session } = setUp();
  const running = { background_tasks: [{ id: 'b1', type: 'shell', status: 'running' }] };
  await session.prompt();
  const finish = await session.begin('Bash', { command: 'make', run_in_background: true });
  await finish({ tool_response: { backgroundTaskId: 'b1' } });
  project.write({ 'early.txt': '' });
  await session.stop(running);
  expect(changedIn(project)).toEqual(['early.txt']);
  project.write({ 'late.txt': '' });
  await session.prompt('A question');
  await session.stop(running);
  expect(statusOf(project)).toBe('?? late.txt');
  await session.prompt(notice('b1', 'completed'));
  await session.stop();
  expect(changedIn(project)).toEqual(['late.txt']);
});

test.each(['Stop the server', notice('b1', 'failed'), notice('other', 'completed')])(
  'what the person edits beside a server stays theirs when that ends: %j',
  async (prompt) => {
    const { project, session } = setUp();
    await session.prompt();
    const finish = await session.begin('Bash', { command: 'npm run dev', run_in_background: true });
    await finish({ tool_response: { backgroundTaskId: 'b1' } });
    await session.stop({ background_tasks: [{ id: 'b1', type: 'shell', status: 'running' }] });
    await aWhile();
    project.write({ 'mine.css': 'mine' });
    await session.prompt(prompt);
    await session.stop();
    expect(statusOf(project)).toBe('?? mine.css');
  },
);

test("a stash and its pop leave the person's changes theirs, and the agent's its own", async () => {
  const { project, session } = setUp({ files: { 'mine.txt': 'old', 'own.txt': 'old' } });
  project.write({ 'mine.txt': 'mine' });
  await session.prompt();
  await session.edit('own.txt', 'old', 'own');
  for (const command of ['git stash && sh -c "$(echo true)" && node -v', 'git stash pop && node -v'])
    await session.shell(command);
  await session.stop();
  expect([changedIn(project), statusOf(project), project.json('diff').worktrees[0].files]).toEqual([
    ['own.txt'],
    ' M mine.txt',
    ['own.txt'],
  ]);
});

test("the person's commit during the agent's command is not undone with the session", async () => {
  const { project, session } = setUp();
  await session.working();
  await aWhile();
  project.commit('Mine', { 'mine.txt': 'mine' });
  project.write({ 'own.txt': 'own' });
  await session.stop();
  expect(project.json('undo').files).toEqual(['own.txt']);
});

test('an inferred file gets layout but no lint fix, and its first version is kept', async () => {
  const project = sandbox().project();
  const session = project.session();
  expect((await session.turn({ 'maybe-mine.py': 'import json\nx=compute( 1 )\n' })).block).toBeUndefined();
  expect(project.git('show', 'HEAD:maybe-mine.py')).toBe('import json\n\nx = compute(1)');
  expect(project.git('log', '--all', '-p')).toContain('+x=compute( 1 )');
});

test('scope = "all" commits the whole tree, with the rest before the work', async () => {
  const { project, session } = setUp({ config: 'commit.scope = "all"' });
  project.write({ 'mine.txt': 'mine' });
  await session.turn({ 'own.txt': 'own' });
  expect([changedIn(project), changedIn(project, 'HEAD~')]).toEqual([['own.txt'], ['mine.txt']]);
});

test('checks that saw more than the commit holds are partial', async () => {
  const { project, session } = setUp({ config: 'verify.run = ["true"]' });
  project.write({ 'mine.txt': 'mine' });
  await session.turn({ 'own.txt': 'own' });
  expect(project.git('log', '-1', '--format=%b')).toContain('Belay-Verified: partial');
});

test('a password that the agent moves into .env reaches no ref', async () => {
  const { project, session } = setUp({ files: { '.gitignore': '.env' } });
  project.write({ 'db.py': `connect("${noise(16)}")\n` });
  await session.prompt();
  await session.edit('db.py', `"${noise(16)}"`, 'PASSWORD');
  await session.write('.env', `DB_PASSWORD=${noise(16)}`);
  await session.stop();
  expect(project.git('show', 'HEAD:db.py')).toBe('connect(PASSWORD)');
  expect(project.git('log', '--all', '-p')).not.toContain(noise(16));
});

test("litter, build output, the client's files and placeholders stay out until someone adds them", async () => {
  const { project, session } = setUp({ files: { 'tools/build/make.sh': '' } });
  await session.working();
  const unwanted = [
    '.DS_Store',
    'src/.a.ts.swp',
    'a.ts~',
    'dist/a.js',
    '.claude/settings.local.json',
    'CLAUDE.local.md',
  ];
  project.write(Object.fromEntries([...unwanted, 'tools/build/more.sh'].map((name) => [name, 'x'])));
  writeFileSync(project.path('.bashrc'), '', { mode: 0o444 });
  await session.write('build/notes.md', 'by hand');
  expect((await session.stop()).person).toMatch(/Held back from git:\n  dist\/: build output[^\n]*$/);
  expect(changedIn(project)).toEqual(['build/notes.md', 'tools/build/more.sh']);
  await session.prompt();
  await session.shell('git add dist/a.js');
  await session.stop();
  expect(changedIn(project)).toEqual(['dist/a.js']);
});

test.each(['', 'git add a.txt'])('new conflict markers reach no commit: %s', async (then) => {
  const { project, session } = setUp();
  await session.prompt();
  await session.write(
    'a.txt',
    ['<'.repeat(7) + ' ours', 'a', '='.repeat(7), 'b', '>'.repeat(7) + ' theirs', ''].join('\n'),
  );
  await session.shell(`echo b >b.txt; ${then}`);
  expect((await session.stop()).person).toContain('a.txt: new conflict markers');
  expect(changedIn(project)).toEqual(['b.txt']);
});

test('a file that was ignored stays out of git on an older branch, in later turns too', async () => {
  const { project, session } = setUp();
  project.git('branch', 'old');
  project.commit('Ignore', { '.gitignore': 'local.yml' });
  project.write({ 'local.yml': 'private' });
  await session.prompt();
  await session.shell('git checkout -q old');
  await session.stop();
  await session.turn({ 'local.yml': 'private too', 'n.txt': 'n' });
  expect(changedIn(project)).toEqual(['n.txt']);
  expect(project.git('log', '--all', '-p')).not.toContain('private');
});

test('snapshots stop growing at their limit and say so, while a commit is not limited', async () => {
  const { project, session } = setUp({ config: 'commit.snapshot_on = ["main"]\ncommit.max_snapshots_mb = 5' });
  const replies = [];
  for (let turn = 0; turn < 4; turn++) {
    await session.prompt();
    await session.shell(`head -c ${2 * MEGABYTE} /dev/urandom > model.bin; printf ${turn} > n.txt`);
    replies.push((await session.stop()).person);
  }
  expect(replies).toEqual([
    undefined,
    undefined,
    expect.stringContaining('model.bin: snapshots are at their limit of 5 MB'),
    undefined,
  ]);
  expect(project.git('show', `${snapshots(project)[0]}:n.txt`)).toBe('3');
  expect(Number.parseInt(project.run('du', ['-sk', '.git/objects']).stdout, 10)).toBeLessThan(5 * 1024);
  project.git('switch', '-qc', 'work');
  await session.turn({});
  expect(changedIn(project)).toEqual(['model.bin', 'n.txt']);
});

test.each(['chmod -R u+w src', 'touch src/*.txt'])(
  "%s does not make the person's last save the session's",
  async (command) => {
    const { project, session } = setUp({ files: { 'src/mine.txt': 'old' } });
    await session.prompt();
    await session.write('own.txt', 'own');
    await aWhile();
    project.write({ 'src/mine.txt': 'mine' });
    await aWhile();
    await session.shell(command);
    await session.stop();
    expect(statusOf(project)).toBe(' M src/mine.txt');
  },
);

test.each(['git config -f my.ini a.b c', 'git diff --output=my.patch', 'find . -fprint list.txt'])(
  "what %s writes is the session's",
  async (command) => {
    const { project, session } = setUp();
    await session.prompt();
    await session.shell(command);
    await session.stop();
    expect([statusOf(project), subjects(project).length]).toEqual(['', 2]);
  },
);

test("at night, a hook that starts late does not make the command's work someone else's", async () => {
  const { project } = setUp();
  const session = project.session({ env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } });
  await session.prompt();
  const finish = await session.begin('Bash', { command: './work.sh' });
  project.write({ 'work.txt': 'x' }).run('sleep', ['1']);
  await finish({ duration_ms: 5 });
  await session.stop();
  expect(changedIn(project)).toEqual(['work.txt']);
});

test.each(['Interrupt', 'StopFailure'])("a background task is still the session's after an %s", async (event) => {
  const project = sandbox().project();
  const session = project.session();
  await session.prompt();
  const finish = await session.begin('Bash', { command: 'make', run_in_background: true });
  await finish({ tool_response: { backgroundTaskId: 'b1' } });
  await session.send(event);
  await sleep(30);
  project.write({ 'built.txt': 'a' });
  await session.prompt('<task-notification><task-id>b1</task-id><status>completed</status></task-notification>');
  await session.stop();
  expect(project.git('status', '--porcelain')).toBe('');
});

test("what a slash command's own shell writes is the session's, and the call was not refused", async () => {
  const project = sandbox().project();
  const session = project.session({ env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } });
  await session.send('PreSkillShellCommand', { tool_input: { command: 'date > day.txt' } });
  project.write({ 'day.txt': 'a' });
  await session.prompt('/nightly');
  await session.stop();
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.json('report').sessions).toMatchObject([{ refused: 0, attention: [] }]);
});
