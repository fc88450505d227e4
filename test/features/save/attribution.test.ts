import { expect, test } from 'vitest';
import { Claims } from '../../../lib/core/ownership/claims.ts';
import { NOWHERE } from '../../../lib/core/ownership/reach.ts';
import { sleep } from '../../../lib/core/system/waiting.ts';
import { reachable, setUp, snapshots, subjects } from '../../support/repo.ts';
import { BOTH_WAYS } from '../../support/sandbox.ts';
import { githubToken } from '../../support/secrets.ts';

test('a file that the agent is asked to ignore reaches no commit, and does not stop an undo', async () => {
  const { project, session } = setUp();
  project.write({ 'dump.sql': 'private' });
  await session.turn({ '.gitignore': 'dump.sql\n' });
  expect(subjects(project)).toEqual(['chore: add .gitignore', 'First commit']);
  expect(reachable(project)).not.toContain(project.git('hash-object', 'dump.sql'));
  project.belay('undo');
  expect([project.has('.gitignore'), project.read('dump.sql')]).toEqual([false, 'private']);
});

test("undo keeps the person's files that were ignored or held back as the turn began", async () => {
  const { project, session } = setUp({ files: { '.gitignore': 'notes\n' } });
  project.write({ notes: 'mine', 'mine.py': `token = "${githubToken()}"\n` });
  await session.turn({ '.gitignore': 'dist\n', 'mine.py': 'token = None\n', 'new.txt': 'new' });
  project.belay('undo');
  expect(['notes', 'mine.py', 'new.txt'].map((name) => project.has(name))).toEqual([true, true, false]);
});

test("a file that was held for the agent's own secret is the agent's once that is taken out", async () => {
  const { project, session } = setUp();
  await session.turn({ 'new.py': `token = "${githubToken()}"\n` });
  await session.stop({ stop_hook_active: true });
  await session.turn({ 'new.py': 'token = None\n' });
  expect(project.belay('diff').stdout).toContain('+token = None');
});

test.each(BOTH_WAYS)("$way: what the person does after a kill is not the session's work", async ({ warm }) => {
  const { project, session } = setUp({ warm });
  await session.start();
  await session.prompt();
  await session.shell('echo own >own.txt');
  // Only a worker sees the client die. Without one, a command that was running has the benefit of the doubt.
  if (warm) await session.busy();
  await session.kill();
  await expect.poll(() => session.worker(), { timeout: 20_000 }).toBeUndefined();
  await sleep(50);
  project.write({ 'committed.txt': 'mine' }).git('add', 'committed.txt');
  project.git('commit', '-qm', 'Mine');
  project.write({ 'mine.txt': 'mine' });
  await project.session().start();
  project.check(project.belay('undo', session.id));
  expect(['own.txt', 'committed.txt', 'mine.txt'].filter((name) => project.has(name))).toEqual([
    'committed.txt',
    'mine.txt',
  ]);
});

test("the agent hears of it when it commits the person's held secret", async () => {
  const { project, session } = setUp();
  project.write({ 'mine.py': `token = "${githubToken()}"\n` });
  await session.working();
  project.commit('Everything');
  expect((await session.stop()).block).toContain('mine.py');
});

test("conflict markers that the agent was asked to resolve are not committed as the person's changes", async () => {
  const { project, session } = setUp({ files: { 'a.txt': 'base\n' } });
  project.write({ 'a.txt': 'stashed\n' }).git('stash');
  project.commit('Other', { 'a.txt': 'other\n' });
  project.run('git', ['stash', 'pop']);
  await session.working();
  project.write({ 'a.txt': 'resolved\n' }).git('add', 'a.txt');
  await session.stop();
  expect(project.git('show', 'HEAD:a.txt')).toBe('resolved');
  expect(project.git('log', '-p')).not.toContain('<<<<<<<');
});

test.each(['commit --no-edit -a', 'merge --abort'])(
  "a merge that spans two turns and ends in git %s is not the agent's work",
  async (ending) => {
    const { project, session } = setUp({ files: { 'a.txt': 'base\n' } });
    project.git('switch', '-qc', 'theirs');
    project.commit('Theirs', { 'a.txt': 'theirs\n', 'theirs.txt': 'theirs' });
    project.git('switch', '-q', 'main');
    project.commit('Ours', { 'a.txt': 'ours\n' });
    await session.working();
    project.write({ 'own.txt': 'own' }).run('git', ['merge', 'theirs']);
    await session.stop();
    await session.working();
    project.git(...ending.split(' '));
    await session.stop();
    expect(project.json('diff').worktrees[0].files).toEqual(['own.txt']);
  },
);

test("what a reset brings in from another branch is not the agent's work", async () => {
  const { project, session } = setUp();
  project.git('switch', '-qc', 'theirs');
  project.commit('Theirs', { 'theirs.txt': 'theirs' });
  project.git('switch', '-q', 'main');
  await session.working();
  project.write({ 'own.txt': 'own' }).git('reset', '--hard', 'theirs');
  await session.stop();
  expect(project.json('diff').worktrees[0].files).toEqual(['own.txt']);
});

test.each(['StopFailure', 'Interrupt'])(
  "%s between turns does not make the person's edits the agent's",
  async (event) => {
    const { project, session } = setUp();
    await session.turn({ 'own.txt': 'own' });
    project.write({ 'mine.txt': 'mine' });
    await session.send(event);
    expect(project.json('diff').worktrees[0].files).toEqual(['own.txt']);
    expect(project.git('show', `${snapshots(project)[0]}:mine.txt`)).toBe('mine');
  },
);

test("a file written in a call's last millisecond is that call's", () => {
  const claims = new Claims('/p', [{ ...NOWHERE, files: ['/p/a'], session: 's', from: 100, to: 200 }], 0);
  expect([200.6, 201].map((time) => claims.on('a', { from: time, to: time }).owner)).toEqual(['s', undefined]);
});

test("a write whose beginning was not seen is the session's, though a checkpoint saw it first", async () => {
  const { project, session } = setUp();
  await session.prompt();
  const finish = await session.begin('Bash', { command: 'echo a >a.txt' });
  project.write({ 'a.txt': 'a', 'b.txt': 'b' });
  await finish();
  await expect.poll(() => project.git('for-each-ref', 'refs/belay/checkpoints'), { timeout: 20_000 }).not.toBe('');
  await session.send('PostToolUse', {
    tool_name: 'Write',
    tool_input: { file_path: `${project.dir}/b.txt`, content: 'b' },
    tool_use_id: 'late',
  });
  await session.stop();
  expect(project.git('status', '--porcelain')).toBe('');
});
