import { once } from 'node:events';
import { symlinkSync, utimesSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DAY } from '../../../lib/core/text/units.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';

const briefing = (project) => project.belay('context').stdout;

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('a session is briefed, most important first, and again after compaction', async () => {
    const box = sandbox({ warm }).write({ '.claude/contexts/shop.md': 'Prices are in cents.\n' });
    const files = { 'SESSION-STATE.md': 'Next: refunds.\n', 'TODO.md': '- [x] cart\n- [ ] invoices\n' };
    const session = box.project('shop', { files }).session();
    const { agent, person } = await session.start();
    expect(agent).toMatch(/Next: refunds[^]+in cents[^]+- invoices[^]+Branch main[^]+First commit[^]+belay commits/);
    expect(agent).not.toContain('cart');
    expect(person).toBeUndefined();
    expect((await session.start({ source: 'compact' })).agent).toContain('Next: refunds');
  });

  test('huge files share the room, and each cut says where the rest is', async () => {
    const lines = (word) => Array.from({ length: 3000 }, (_, index) => `- [ ] ${word} ${index}`).join('\n');
    const box = sandbox({ warm }).write({ '.claude/contexts/project.md': lines('context') });
    const project = box.project('project', {
      files: { 'SESSION-STATE.md': lines('state'), 'QUEUE.md': lines('task') },
    });
    const { agent } = await project.session().start();
    expect(agent.length).toBeLessThan(10_000);
    expect(agent.length).toBeGreaterThan(9000);
    for (const file of ['SESSION-STATE.md', '~/.claude/contexts/project.md', 'QUEUE.md']) {
      expect(agent).toContain(`The rest is in ${file}.`);
    }
    expect(agent).toContain('3,000 open tasks');
    expect(agent).toMatch(/belay commits.*git log\.\nEnd a turn.*uncommitted\.$/);
  });

  test('a link out of the project is not read, and costs only its own section', async () => {
    const box = sandbox({ warm }).write({ 'diary.md': '1 private' });
    const project = box.project('project', { files: { 'QUEUE.md': '- [ ] ship\n' } });
    symlinkSync(box.path('diary.md'), project.path('SESSION-STATE.md'));
    symlinkSync(box.path('diary.md'), project.path('.nvmrc'));
    const { agent, person } = await project.session().start();
    expect(agent).not.toContain('private');
    expect(agent).toMatch(/- ship[^]+Branch main/);
    expect(person).toContain('SESSION-STATE.md links outside the project');
    expect(box.notes('fault')).toHaveLength(1);
  });
});

test('the state file is as old as its last commit, or as its last uncommitted edit', () => {
  const project = sandbox().project();
  project.write({ 'SESSION-STATE.md': 'Old news.\n' }).git('add', '-A');
  const env = { GIT_COMMITTER_DATE: new Date(Date.now() - 11.5 * DAY).toISOString() };
  project.check(project.run('git', ['commit', '-m', 'State'], { env }));
  project.commit('More work');
  expect(briefing(project)).toContain('(changed 11 days ago, 1 commit since; it may be stale');

  project.write({ 'SESSION-STATE.md': 'Fresh news.\n' });
  expect(briefing(project)).toMatch(/\(changed \d+ seconds? ago, 0 commits since\)\nFresh news/);
  const before = new Date(Date.now() - 3 * DAY - 1000);
  utimesSync(project.path('SESSION-STATE.md'), before, before);
  expect(briefing(project)).toMatch(/changed 3 days ago, [1-9] commits? since/);
});

test('files read the same with a BOM, CRLF and a name in another case; UTF-16 is named as the cause', () => {
  const files = { 'session-state.md': '\uFEFF# Now\r\nCafé\r\n', 'Todo.md': '\uFEFF- [ ] one\r\n- [ ] two\r\n' };
  const project = sandbox().project('project', { files });
  expect(briefing(project)).toMatch(/\)\n# Now\nCafé\n\n## 2 open tasks in Todo.md\n- one\n- two\n/);
  project.write({ 'Todo.md': Buffer.from('\uFEFF- [ ] one', 'utf16le') });
  expect(project.belay('context')).toMatchObject({ status: 1, stdout: expect.stringContaining('is not UTF-8') });
});

test('the last rule that matches the directory chooses the context file', () => {
  const rule = (when, file) => `[[context.agent]]\nwhen = "${when}"\nfile = "${file}"\n`;
  const box = sandbox().write({
    '.claude/contexts/writer.md': 'Write well.',
    '.claude/contexts/ops.md': 'Be careful.',
  });
  box.personal(rule('~/code/content-*', 'writer.md') + rule('infra', 'ops.md') + rule('lost', 'gone.md'));
  const project = box.project('code/content-blog', { files: { 'posts/a': '', 'infra/db/a': '', 'lost/a': '' } });
  expect(briefing(box.at(project.path('posts')))).toContain('Write well.');
  expect(briefing(box.at(project.path('infra/db')))).toContain('Be careful.');
  expect(box.at(project.path('lost')).json('context').problems).toEqual([expect.stringContaining('names gone.md')]);
});

test('it describes the branch, the worktree, the runtimes and the services', async () => {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const { port } = server.address();
  const box = sandbox();
  const files = { '.nvmrc': 'v22.3.0\n', '.gitignore': '.venv\n' };
  const project = box.project('shop', { files, config: `[context]\nservices = { api = ${port} }` });
  project.write({ '.venv/pyvenv.cfg': 'home = /usr/bin\nversion = 3.12.4\n' });
  project.git('worktree', 'add', '--track', '-b', 'feat/PAY-142-refunds', box.path('refunds'), 'main');
  const worktree = box.at(box.path('refunds'));
  worktree.commit('Start refunds');
  worktree.write({ 'new "file".txt': '' });

  expect(briefing(worktree)).toContain(
    [
      '- Branch feat/PAY-142-refunds, upstream main (ahead 1), ticket PAY-142',
      '- Worktree ~/refunds of ~/shop',
      '- Uncommitted (1): new "file".txt',
      '- Python 3.12.4: use ~/shop/.venv/bin/python',
      '- Node 22.3.0, from .nvmrc',
      `- Services: api (port ${port}) is up`,
    ].join('\n'),
  );
  await new Promise((closed) => server.close(closed));
  expect(briefing(worktree)).toContain(`api (port ${port}) is down`);
});

test('the line about saving is true for the mode, the branch and the state of git', () => {
  const project = sandbox().project();
  expect(briefing(project.configure('[commit]\nmode = "off"'))).toContain('belay does not commit in this project.');
  expect(briefing(project.configure('[commit]\nmode = "snapshot"'))).toContain('"snapshot", belay takes a snapshot');
  expect(briefing(project.configure('[commit]\nsnapshot_on = ["ma*"]'))).toContain(
    'main is in commit.snapshot_on, belay takes a',
  );
  project.git('switch', '-c', 'work');
  expect(briefing(project)).toContain('belay commits your changes');
  project.git('bisect', 'start');
  expect(briefing(project)).toMatch(/In progress: bisect[^]+Because a bisect is in progress, belay takes/);
  project.git('bisect', 'reset');
  project.write({ 'README.md': 'stashed' }).git('stash');
  project.commit('Clash', { 'README.md': 'committed' });
  project.run('git', ['stash', 'pop']);
  expect(briefing(project)).toMatch(/Conflicts in 1 file[^]+Because there are unmerged paths, belay takes/);
  project.git('reset', '--hard');
  project.git('switch', '--detach');
  expect(briefing(project)).toMatch(/Detached HEAD at \w{8}[^]+Because HEAD is detached/);
});

test('a repository without commits and a folder without git are briefed without a fault', () => {
  const box = sandbox().write({ 'notes/SESSION-STATE.md': 'Plain folder.' });
  expect(box.project('empty', { files: null }).json('context')).toEqual({
    context: expect.stringContaining('Branch main, no commits yet'),
    problems: [],
  });
  box.check(box.belay('init', 'notes'));
  expect(box.at(box.path('notes')).json('context')).toEqual({
    context: expect.stringMatching(/Plain folder[^]+belay saves nothing/),
    problems: [],
  });
});
