import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { changedIn, head, setUp, snapshots, subjects } from '../../support/repo.ts';

const NIGHT = { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } };
const hook = (project, name, body) => project.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${body}\n` });

/** The turn's work is in a snapshot, the person is told why once, and belay commits again after `settle`. */
async function expectPause({ project, session }, reply, cause, settle) {
  const tip = head(project);
  expect(reply.person).toContain(cause);
  expect((await session.turn({ 'next.txt': 'next' })).person).toBeUndefined();
  expect([head(project), project.git('show', `${snapshots(project)[0]}:next.txt`)]).toEqual([tip, 'next']);
  for (const command of ['status', 'context', 'report'])
    expect(project.belay(command).stdout.replace(/\s+/g, ' ')).toContain(cause);
  settle();
  await session.turn({ 'last.txt': 'last' });
  expect(changedIn(project)).toContain('last.txt');
}

test('the person has staged half of a file', async () => {
  const context = setUp();
  const { project, session } = context;
  project.write({ 'README.md': 'wanted' }).git('add', 'README.md');
  project.write({ 'README.md': 'wanted, unwanted' });
  await expectPause(context, await session.turn({ 'a.txt': 'a' }), 'changes were staged by hand', () =>
    project.belay('resume'),
  );
  expect(project.git('status', '--porcelain')).toBe('MM README.md');
});

test('what the agent stages itself pauses nothing', async () => {
  const { project, session } = setUp();
  await session.prompt();
  await session.shell('git mv README.md GUIDE.md');
  await session.stop();
  expect([changedIn(project), project.git('status', '--porcelain')]).toEqual([['GUIDE.md', 'README.md'], '']);
});

test("the agent's commit leaves some of its work out", async () => {
  const context = setUp();
  const { project, session } = context;
  await session.prompt();
  await session.shell('echo a >a.txt; echo debug >debug.txt; git add a.txt; git commit -qm "Add a"');
  await expectPause(context, await session.stop(), "a commit left some of the session's work out", () =>
    rmSync(project.path('debug.txt')),
  );
});

test('unattended, what it left out is reported and what it changed afterwards is committed', async () => {
  const { project } = setUp();
  const session = project.session(NIGHT);
  await session.prompt();
  await session.shell('echo a >a.txt; echo debug >debug.txt; git add a.txt; git commit -qm "Add a"');
  await session.write('after.txt', 'after');
  await session.stop();
  expect([changedIn(project), project.git('status', '--porcelain')]).toEqual([['after.txt'], '?? debug.txt']);
  expect(project.belay('report')).toMatchObject({ status: 1, stdout: expect.stringContaining('held back: debug.txt') });
  expect(project.git('log', '--all', '-p')).toContain('+debug');
});

test('a reset takes a commit back', async () => {
  const context = setUp();
  const { project, session } = context;
  await session.turn({ 'a.txt': 'a' });
  await session.prompt();
  await session.shell('git reset -q HEAD~1');
  await session.edit('a.txt', 'a', 'b');
  await expectPause(context, await session.stop(), 'a reset took a commit back', () => project.commit('By hand'));
});

test('the prompt forbids it, a turn before there is any work', async () => {
  const context = setUp();
  const { project, session } = context;
  await session.prompt("Let's plan first, and don't commit anything.");
  await session.stop();
  await expectPause(context, await session.turn({ 'a.txt': 'a' }), 'the prompt says not to commit', () =>
    project.commit('By hand'),
  );
});

test('the agent closes with "Commit: none"', async () => {
  const context = setUp();
  const reply = await context.session.turn(
    { 'a.txt': 'a' },
    { last_assistant_message: 'Only a sketch.\n\nCommit: none' },
  );
  await expectPause(context, reply, 'Commit: none', () => context.project.belay('resume'));
});

test('belay pause lasts until belay resume, which the agent may not run', async () => {
  const context = setUp();
  const { project, session } = context;
  project.check(project.belay('pause'));
  expect((await session.check('Bash', { command: 'belay resume' })).block).toContain('Only the person');
  await expectPause(context, await session.turn({ 'a.txt': 'a' }), 'commits are paused here', () =>
    project.belay('resume'),
  );
});

test('a configuration that was never approved', async () => {
  const { box } = setUp();
  const project = box.project('cloned', { optIn: false, files: { '.claude/belay.toml': '' } });
  expect(project.belay('init').stdout).toContain('until then belay takes only snapshots');
  const session = project.session();
  await expectPause({ project, session }, await session.turn({ 'a.txt': 'a' }), 'has never been approved', () =>
    project.belay('trust'),
  );
});

test('a commit hook does not run under someone who is editing', async () => {
  const { project, session } = setUp();
  hook(project, 'pre-commit', 'touch ~/ran');
  await session.prompt();
  await session.shell('echo a >a.txt');
  project.write({ 'README.md': 'typing' });
  expect((await session.stop()).person).toContain('someone else is editing here');
  expect(project.box.has('ran')).toBe(false);
  await session.turn({});
  expect([changedIn(project), project.git('status', '--porcelain')]).toEqual([['a.txt'], ' M README.md']);
});

test("a commit hook's refusal goes to the agent once, and the work keeps its subject", async () => {
  const { project } = setUp();
  const session = project.session(NIGHT);
  hook(project, 'pre-commit', '! git show :a.txt | grep -q BROKEN || { echo "a.txt:1 E999 broken"; exit 1; }');
  const first = await session.turn({ 'a.txt': 'BROKEN' }, { last_assistant_message: 'Commit: feat: add the cart' });
  expect(first.block).toContain('a.txt:1 E999 broken');
  expect((await session.stop({ stop_hook_active: true })).block).toBeUndefined();
  expect(project.belay('context').stdout).toContain('E999');
  await session.write('a.txt', 'mended');
  await session.stop({ last_assistant_message: 'Fixed the syntax error in the import.' });
  expect(subjects(project)).toEqual(['feat: add the cart', 'First commit']);
});

test('a commit-msg hook gets a subject that it accepts', async () => {
  const { project, session } = setUp();
  project.commit('docs(site): describe the cart');
  hook(project, 'commit-msg', `head -1 "$1" | grep -Eq '^[a-z]+\\(site\\): [^A-Z]+$'`);
  await session.turn({ 'Button.txt': 'x' });
  expect(subjects(project)[0]).toBe('docs(site): add button.txt');
});

test.each([
  ['', 'Totals were cut off.\n\nCommit: fix(cart): round totals', 'fix(cart): round totals'],
  ['commit.prefix = "[bot] "', 'Commit: Round totals', '[bot] Round totals'],
  ['', "Done! I've fixed the rounding of cart totals.", 'chore: fix the rounding of cart totals'],
])('with %j, the closing words %j give the whole message', async (config, last_assistant_message, subject) => {
  const { project, session } = setUp({ config });
  await session.turn({ 'a.txt': 'a' }, { last_assistant_message });
  expect(project.git('log', '-1', '--format=%B')).toBe(
    `${subject}\n\nBelay-Session: ${session.id}\nBelay-Verified: not run`,
  );
});

test('the prompt forbids it for work that an Esc left waiting', async () => {
  const { project, session } = setUp();
  await session.prompt();
  await session.write('a.txt', 'a');
  await session.send('Interrupt');
  await session.prompt("Wait, don't commit anything. What did you do?");
  await session.stop();
  expect(subjects(project)).toEqual(['First commit']);
});

test.each([
  ["Add it. Don't commit.", 'Done.'],
  ['Add it.', 'Commit: none'],
])('a look at the diff in mid-turn does not cancel the order: %s %s', async (prompt, closing) => {
  const { project, session } = setUp();
  await session.prompt(prompt);
  await session.write('a.txt', 'a');
  project.belay('diff');
  await session.stop({ last_assistant_message: closing });
  expect(subjects(project)).toEqual(['First commit']);
});

test('an order is spent once the agent has committed the work itself', async () => {
  const { project, session } = setUp();
  await session.prompt("Look into it, but don't commit yet.");
  await session.stop();
  await session.prompt('Fix it and commit.');
  await session.shell('echo fixed >README.md && git commit -qam Fix');
  await session.stop();
  await session.turn({ 'next.txt': 'next' });
  expect(changedIn(project)).toEqual(['next.txt']);
});

test.each(['agent', 'person'])('a pause comes back with work that the %s stashed', async (who) => {
  const { project, session } = setUp();
  const git = (...args) => (who === 'agent' ? session.shell(`git ${args.join(' ')}`) : project.git(...args));
  await session.turn({ 'README.md': 'draft' }, { last_assistant_message: 'Commit: none' });
  await session.prompt('Did it fail before?');
  await git('stash');
  await session.shell('node -v');
  await git('stash', 'pop');
  await session.stop();
  expect(subjects(project)).toEqual(['First commit']);
  project.git('checkout', 'README.md');
  await session.turn({ 'README.md': 'another try' });
  expect(subjects(project)).toHaveLength(2);
});

test('the person stages half of a file that the agent had staged', async () => {
  const { project, session } = setUp();
  await session.prompt();
  await session.shell('echo agent >README.md && git add README.md');
  await session.write('a.txt', 'a');
  project.write({ 'README.md': 'wanted' }).git('add', 'README.md');
  project.write({ 'README.md': 'wanted, unwanted' });
  expect((await session.stop()).person).toContain('staged by hand');
  expect(project.git('show', ':README.md')).toBe('wanted');
});

test("an amendment takes a file out of belay's commit", async () => {
  const context = setUp();
  const { project, session } = context;
  await session.turn({ 'a.txt': 'a', 'debug.txt': 'debug' });
  await session.prompt('Take debug.txt out of that commit');
  await session.shell('git rm -q --cached debug.txt && git commit -q --amend -m Amended');
  await expectPause(context, await session.stop(), 'a commit left some', () => project.belay('resume'));
});

test("what a hook mends while it refuses the agent's commit is the session's", async () => {
  const { project, session } = setUp();
  hook(project, 'pre-commit', 'if grep -q ugly README.md; then echo nice >README.md; exit 1; fi');
  await session.prompt();
  await session.write('README.md', 'ugly');
  await session.shell('git commit -qam Mine || true');
  await session.stop();
  expect([project.git('show', 'HEAD:README.md'), project.git('status', '--porcelain')]).toEqual(['nice', '']);
});

test('a pause is told in the turn that causes it, though that left no work', async () => {
  const { session } = setUp();
  await session.turn({ 'a.txt': 'a' });
  await session.prompt('Undo the last commit');
  await session.shell('git reset -q --soft HEAD~1');
  expect((await session.stop()).person).toMatch(/a reset took a commit back.*a\.txt.*belay resume/);
  expect((await session.turn({})).person).toBeUndefined();
});

test('belay resume names the work that no session is left to commit', async () => {
  const { project, session } = setUp();
  project.write({ 'mine.txt': 'mine' }).belay('pause');
  await session.turn({ 'left.txt': 'left' });
  await session.end();
  await project.session().turn({ 'open.txt': 'open' });
  const { stdout } = project.belay('resume');
  expect(stdout).toMatch(/ended.*left\.txt/);
  expect(stdout).not.toMatch(/mine|open\.txt/);
});

test('an obstacle that returns after a commit is told again', async () => {
  const { project, session } = setUp();
  hook(project, 'pre-commit', '! git show :a.txt | grep -q BROKEN || { echo "a.txt is broken"; exit 1; }');
  for (const round of ['first', 'second']) {
    const { person, block } = await session.turn({ 'a.txt': 'BROKEN' });
    expect([person, block]).toEqual([expect.stringContaining('Not committed'), expect.stringContaining('is broken')]);
    await session.stop({ stop_hook_active: true });
    expect((await session.turn({ 'a.txt': round })).person).toContain('Committed 1 file');
  }
});

test.each([
  ['the next Stop', 'passed', ({ session }) => session.turn({})],
  ["the session's end", 'passed', ({ session }) => session.end()],
  [
    'a Stop after other changes',
    'not run',
    ({ project, session }) => (project.write({ 'b.txt': 'b' }), session.turn({})),
  ],
])('work that passed and waits until %s is committed as "%s"', async (_, verdict, goOn) => {
  const context = setUp({ config: 'verify.run = ["true"]' });
  const { project, session } = context;
  project.git('checkout', '-q', '--detach');
  await session.turn({ 'a.txt': 'a' });
  project.git('checkout', '-q', '-');
  await goOn(context);
  expect(changedIn(project)).toEqual(['a.txt']);
  expect(project.git('log', '-1', '--format=%B')).toContain(`Belay-Verified: ${verdict}`);
});

test('"don\'t commit" waits for work, also while a listed repository is saved', async () => {
  const box = sandbox();
  box.project('notes', { optIn: false });
  const project = box.personal('commit.also = ["~/notes"]').project();
  const session = project.session();
  await session.prompt("Plan it, and don't commit.");
  await session.stop();
  await session.turn({ 'a.txt': 'a' });
  expect(project.git('status', '--porcelain')).toBe('?? a.txt');
});
