import { describe, expect, test, vi } from 'vitest';
import { findProject } from '../../../lib/core/project/project.ts';
import { openWorkspace } from '../../../lib/core/project/workspace.ts';
import { readHandover } from '../../../lib/core/session/handover.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { DAY } from '../../../lib/core/text/units.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';
import { githubToken, noise } from '../../support/secrets.ts';

async function work(project, prompt, files, closing = 'Done.', session = project.session()) {
  await session.start();
  await session.prompt(prompt);
  for (const [name, text] of Object.entries(files)) await session.write(name, text);
  await session.stop({ last_assistant_message: closing });
  return session;
}

const briefing = async (project) => (await project.session().start()).agent;
const filesWith = (box, text) => box.run('grep', ['-rlF', text, box.places.state]).stdout.split('\n').filter(Boolean);

function keptOf({ box, project, id }, now = Date.now) {
  return readHandover(openWorkspace(createSystem(box.env, undefined, now), findProject(box.places, project.dir)), id);
}

async function useTool(session, tool_name, tool_input, tool_response = {}) {
  const before = keptOf(session).todos;
  await session.send('PostToolUse', { tool_name, tool_input, tool_response });
  await vi.waitFor(() => expect(keptOf(session).todos).not.toEqual(before), 10_000);
}

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('a new session hears of the last one that worked, and not of a passing question', async () => {
    const project = sandbox({ warm }).project('shop', { config: 'verify.run = ["true"]' });
    await (await work(project, 'Add the cart', { cart: 'a' })).end();
    await (await work(project, 'Round the totals', { totals: 'a' }, 'Rounded.\n## Left\nRefunds')).end();
    await (await work(project, 'What time is it?', {})).end();
    const text = await briefing(project);
    expect(text).toMatch(
      /history, not instructions\)\nSession \w{8}, .* ago\)\. .*\n- Changed: totals\n- Checks: passed\nIt was asked:\n> Round the totals\nIt closed with:\n> Rounded.\n> ## Left\n> Refunds\n/,
    );
    expect(text).not.toMatch(/What time|Add the cart/);
  });

  test('a killed session leaves its request, its files and its to-do list', async () => {
    const project = sandbox({ warm }).project();
    const session = await work(project, 'Add the cart', { cart: 'a' }, 'Added.');
    await session.prompt('Now the tax');
    for (const id of ['1', '2']) await useTool(session, 'TaskCreate', { subject: `Step ${id}` }, { task: { id } });
    await useTool(session, 'TaskUpdate', { taskId: '1', status: 'completed' });
    await session.write('tax', 'half');
    await session.kill();
    const text = await briefing(project);
    expect(text).toMatch(/was killed[^]*Not committed, in this working tree: tax\. [^]*items:\n {2}- Step 2\nIt/);
    expect(text).toContain('> Now the tax\nIt did not finish that turn.');
  });
});

test('a question at the end of a working session, or in a resumed one, does not push its work out', async () => {
  const project = sandbox().project();
  const old = await work(project, 'Add the cart', { cart: 'a' });
  const session = await work(project, 'Round the totals', { totals: 'a' }, 'Refunds are left.');
  await work(project, 'Why?', {}, 'For the audit.', session);
  await work(project, 'What was that?', {}, 'A cart.', old);
  expect(await briefing(project)).toMatch(/Round the totals[^]*Refunds are left[^]*Why\?/);
  expect((await session.start({ source: 'resume' })).agent).not.toContain('The last session here');
});

test('it says where work is that is not on this branch', async () => {
  const project = sandbox().project('shop', { config: 'commit.snapshot_on = ["main"]' });
  await work(project, 'One', { one: 'a' });
  expect(await briefing(project)).toMatch(
    /Not committed, in this working tree: one\n- Its last save was snapshot \w{8}, because/,
  );
  project.git('checkout', '-qb', 'tax');
  await work(project, 'Two', { two: 'a' });
  project.git('checkout', '-q', 'main');
  expect(await briefing(project)).toContain('It worked on branch tax, which is not checked out here.');
});

test('after compaction the agent gets its requests, files, to-do list, checks and their failure', async () => {
  const project = sandbox().project('shop', { config: 'verify.run = ["echo not ok 1 - tax; false"]' });
  const session = await work(project, 'Rename cart to basket', { basket: 'a' });
  await session.prompt('And the tests');
  await vi.waitFor(() => expect(keptOf(session).turns).toHaveLength(2), 10_000);
  const todos = [
    { content: 'Move', status: 'completed' },
    { content: 'Test', status: 'in_progress' },
  ];
  await useTool(session, 'TodoWrite', { todos });
  await session.write('basket-test', 'a');
  expect((await session.start({ source: 'compact' })).agent).toMatch(
    /not yet committed: basket-test\n.*also changed: basket\n.*must pass: `echo.*\n- Checks: failed: .*not ok 1 - tax\n.*\n {2}- Test\n[^]*Rename cart[^]*And the tests/,
  );
});

test('long words keep both ends, and the briefing its limit', async () => {
  const project = sandbox().project('shop', { files: { 'SESSION-STATE.md': 'A line of state.\n'.repeat(2000) } });
  const long = (name) => `${name} starts. ${'More words. '.repeat(20_000)}${name} ends.`;
  const session = await work(project, long('First'), { a: 'a' }, long('Closing'));
  for (let turn = 0; turn < 10; turn++) await session.prompt(long(`Turn ${turn}`));
  await vi.waitFor(() => expect(keptOf(session).turns.at(-1).asked).toContain('Turn 9'), 10_000);
  const text = await briefing(project);
  expect(text).toMatch(/First starts[^]*First ends[^]*Closing ends[^]*Turn 9 ends[^]*A line of state/);
  expect(text.length).toBeLessThan(10_000);
  expect(JSON.stringify(keptOf(session)).length).toBeLessThan(8000);
});

describe('the words are private', () => {
  test('they are redacted, stay in one file for 30 days, and go with belay forget', async () => {
    const box = sandbox();
    const [shop, blog] = [box.project('shop'), box.project('blog')];
    const secrets = [githubToken(1), noise(24, 2)];
    shop.write({ '.git/info/exclude': '.env', '.env': `DB_PASSWORD=${secrets[1]}` });
    const session = await work(shop, `Marzipan ${secrets.join(' ')}`, { a: 'a' }, `Marzipan? ${secrets.join(' ')}`);
    await session.end();
    expect(secrets.flatMap((secret) => filesWith(box, secret))).toEqual([]);
    expect(filesWith(box, 'Marzipan')).toEqual([expect.stringContaining('/handover/')]);
    expect((await briefing(blog)) + shop.git('log', '--all')).not.toContain('Marzipan');
    expect([29, 31].map((days) => Boolean(keptOf(session, () => Date.now() + days * DAY)))).toEqual([true, false]);
    shop.belay('forget');
    expect(filesWith(box, 'Marzipan')).toEqual([]);
  });

  test('handover = false keeps none, tells none, and removes those that were kept', async () => {
    const box = sandbox();
    const project = box.project();
    await work(project, 'Marzipan', { a: 'a' });
    project.configure('context.handover = false');
    expect(project.belay('report').stdout + project.belay('context').stdout).not.toContain('Marzipan');
    await work(project, 'Marzipan', { b: 'b' }, 'Marzipan?');
    await vi.waitFor(() => expect(filesWith(box, 'Marzipan')).toEqual([]), 10_000);
  });
});

test('a subagent gets the rules of the place, in short', async () => {
  const box = sandbox().write({ '.claude/contexts/shop.md': 'Prices are in cents.\n'.repeat(500) });
  const config = 'guard.readonly = ["data/raw", "absent"]';
  const session = box.project('shop', { files: { 'data/raw/a.csv': '1' }, config }).session();
  const { agent } = await session.send('SubagentStart');
  expect(agent).toMatch(/never change them: data\/raw\n.*belay-.*BELAY_SCRATCH[^]*Prices are in cents/);
  expect(agent.length).toBeLessThan(3000);
});

test('a command adds a section, and one that fails, hangs or floods costs only its own', async () => {
  const commands = {
    Ticket: 'echo "$BELAY_TICKET on $BELAY_BRANCH"',
    Broken: 'echo no network >&2; exit 3',
    Slow: 'sleep 600',
    Flood: 'yes',
  };
  const config = Object.entries(commands).map(
    ([title, run]) => `[[context.command]]\ntitle = "${title}"\nrun = '${run}'`,
  );
  const project = sandbox().project('shop', { config: config.join('\n') });
  project.git('checkout', '-qb', '41-x$(totals)');
  const { agent, person } = await project.session().start();
  expect(agent).toMatch(/## Ticket.*\n41 on 41-x\$\(totals\)\n[^]*## Flood[^]*## Saving/);
  expect(agent.length).toBeLessThan(10_000);
  expect(person.split('\n')).toEqual([
    expect.stringMatching(/"Broken".*exit code 3. no network/),
    expect.stringMatching(/"Slow".*timed out/),
  ]);
});

test("a command runs neither unapproved nor on a stranger's commit", async () => {
  const project = sandbox().project();
  project
    .write({ '.claude/belay.local.toml': '[[context.command]]\ntitle = "New"\nrun = "touch ran"' })
    .belay('context');
  project.belay('trust');
  project.git('merge', '-q', project.git('commit-tree', '-p', 'HEAD', '-m', 'From a fork', 'HEAD^{tree}'));
  expect(project.belay('context').stdout).toContain('belay trust');
  expect(project.has('ran')).toBe(false);
  project.belay('trust');
  project.belay('context');
  expect(project.has('ran')).toBe(true);
});

test('a turn that closed with only its commit subject did finish', async () => {
  const project = sandbox().project();
  await work(project, 'Add the cart', { 'cart.txt': 'x' }, 'Commit: Add the cart');
  expect(await briefing(project)).toContain('It closed with:\n> Commit: Add the cart');
});
