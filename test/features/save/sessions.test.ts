import { describe, expect, test } from 'vitest';
import { changedIn, setUp, snapshots, subjects } from '../../support/repo.ts';
import { BOTH_WAYS } from '../../support/sandbox.ts';

const SUBAGENT = { background_tasks: [{ type: 'subagent', status: 'running' }] };

async function midTurn(options) {
  const context = setUp(options);
  await context.session.start();
  await context.session.working();
  context.project.write({ 'half.txt': 'half' });
  return context;
}

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test.each([
    ['SessionEnd', 'was cut off mid-turn'],
    ['StopFailure', 'API error (rate_limit)'],
  ])('%s saves a turn that got no Stop, and the next session is told once', async (event, ending) => {
    const { project, session } = await midTurn({ warm });
    await session.send(event);
    expect(changedIn(project)).toEqual(['half.txt']);
    const { agent } = await project.session().start();
    expect(agent).toContain(ending);
    expect(agent).toContain(`belay diff ${session.id.slice(0, 8)}`);
    expect((await project.session().start()).agent).not.toContain('may be half done');
  });

  test('after a kill, the next start snapshots what was left and says where it is', async () => {
    const { project, session } = await midTurn({ warm });
    await session.kill();
    const { agent } = await project.session().start();
    expect(agent).toContain('was killed mid-turn');
    expect(agent).toContain(snapshots(project)[0].slice(0, 8));
    expect([project.git('show', `${snapshots(project)[0]}:half.txt`), subjects(project)]).toEqual([
      'half',
      ['First commit'],
    ]);
    expect(project.belay('diff', session.id).stdout).toContain('+half');
  });

  test("while subagents work there is a snapshot, and the last Stop commits it all as the agent's", async () => {
    const { project, session } = await midTurn({ warm });
    expect((await session.stop(SUBAGENT)).stdout).toBe('');
    expect([snapshots(project).length, subjects(project).length]).toEqual([1, 1]);
    await session.write('rest.txt', 'rest');
    await session.prompt('<task-notification>');
    await session.stop({ background_tasks: [{ type: 'shell', status: 'running' }] });
    expect(subjects(project)).toEqual(['chore: add half.txt, rest.txt', 'First commit']);
  });
});

test('two sessions in one checkout each commit their own work', async () => {
  const { project, session: first } = setUp();
  const second = project.session();
  await first.prompt();
  await second.prompt();
  await first.write('first.txt', 'first');
  await second.write('second.txt', 'second');
  await second.stop();
  expect(changedIn(project)).toEqual(['second.txt']);
  await first.stop();
  expect(changedIn(project)).toEqual(['first.txt']);
  expect([first, second].map(({ id }) => project.json('diff', id).worktrees[0].files)).toEqual([
    ['first.txt'],
    ['second.txt'],
  ]);
});

test("what the person does after Esc is not the agent's", async () => {
  const { project, session } = await midTurn();
  await session.send('Interrupt');
  project.write({ 'mine.txt': 'mine' });
  await session.turn({ 'rest.txt': 'rest' });
  expect([changedIn(project), project.git('status', '--porcelain')]).toEqual([['half.txt', 'rest.txt'], '?? mine.txt']);
});

test("SessionEnd does not commit the person's edits after the last Stop", async () => {
  const { box, project, session } = await midTurn();
  await session.stop();
  project.write({ 'mine.txt': 'mine' });
  await session.end();
  expect(project.git('status', '--porcelain')).toBe('?? mine.txt');
  expect(box.notes('ended')).toMatchObject([{ abnormal: false }]);
});

test('after EnterWorktree both worktrees are saved, each on its own branch', async () => {
  const { box, project, session } = await midTurn();
  project.git('worktree', 'add', '-q', '.claude/worktrees/side');
  const side = box.at(project.path('.claude/worktrees/side'));
  session.cwd = side.dir;
  await session.shell('cp README.md side.txt');
  await session.stop();
  expect([changedIn(project), changedIn(side)]).toEqual([['half.txt'], ['side.txt']]);
});

test('saves another opted-in repository that it wrote to and those in commit.also, and no other', async () => {
  const { box, session } = setUp();
  const [library, notes, stranger] = [
    box.project('library'),
    box.project('notes', { optIn: false }),
    box.project('stranger', { optIn: false }),
  ];
  box.personal('commit.also = ["~/notes", "~/absent"]');
  library.write({ 'mine.txt': 'mine' });
  await session.working();
  for (const file_path of [library.path('a.txt'), stranger.path('a.txt')]) {
    await session.check('Write', { file_path, content: 'a' });
    await session.write(file_path, 'a');
  }
  notes.write({ 'today.txt': 'today' });
  expect((await session.stop()).person).toContain('absent is not a git repository');
  expect([changedIn(library), library.git('status', '--porcelain'), changedIn(notes), subjects(stranger)]).toEqual([
    ['a.txt'],
    '?? mine.txt',
    ['today.txt'],
    ['First commit'],
  ]);
});

test('three failed saves are shown at the start and by doctor, until a good one', async () => {
  const { project, session } = setUp();
  project.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho "error: no"; exit 1\n' });
  for (const name of ['a', 'b']) await session.turn({ [name]: name });
  expect(project.belay('doctor').status).toBe(0);
  await session.turn({ c: 'c' });
  expect((await project.session().start()).person).toContain(
    'The last 3 saves did not reach the branch, because a commit hook failed: error: no',
  );
  expect(project.belay('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('error: no') });
  project.run('rm', ['.git/hooks/pre-commit']);
  await session.turn({});
  expect([project.belay('doctor').status, (await project.session().start()).person]).toEqual([0, undefined]);
});

test('an agent that was sent back is at work again, so what it does until the session is cut off is its own', async () => {
  const { box, project, session } = await midTurn({ config: 'verify.run = ["false"]' });
  expect((await session.stop()).block).toContain('`false` failed');
  await session.write('fix.txt', 'fix');
  await session.end();
  expect(changedIn(project)).toEqual(['fix.txt']);
  expect(box.notes('ended')).toMatchObject([{ abnormal: true }]);
});
