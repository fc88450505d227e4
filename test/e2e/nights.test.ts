import { describe, expect, test } from 'vitest';
import { bash, claude, hasClient, modelSaw, write } from '../support/client.ts';
import { sandbox } from '../support/sandbox.ts';

const PROMPT = 'Do the first open task in QUEUE.md.';
const QUEUE = '# Queue\n\n- [ ] Round the totals\n- [ ] Add sales tax\n- [ ] Print a receipt\n';
const tick = (task) =>
  bash(`node -e 'f="QUEUE.md"; fs.writeFileSync(f, String(fs.readFileSync(f)).replace("[ ] ${task}", "[x] ${task}"))'`);
const state = (text) => bash(`echo '${text}' >SESSION-STATE.md`);

describe.skipIf(!hasClient)('the real client', () => {
  test('three nights on a queue of three, with a compaction in one and a kill in another', async () => {
    const box = sandbox();
    const files = { 'QUEUE.md': QUEUE, 'SESSION-STATE.md': 'Nothing has been started.\n' };
    const shop = box.project('shop', { files, config: 'verify.run = ["node --check totals.mjs"]' });
    const night = (turns, options) => claude(shop, turns, { prompt: PROMPT, ...options });

    const first = await night([
      write(shop, 'totals.mjs', 'export const round = Math.round;\n'),
      { ...tick('Round the totals'), inputTokens: 990_000 },
      { text: '<summary>Work is under way.</summary>' },
      { text: 'Totals are rounded. Refunds still need the same change.\n\nCommit: Round the totals' },
      state('Totals are rounded, refunds are not.'),
      { text: 'The state is up to date.\n\nCommit: Note where the work stands' },
    ]);
    const compacted = modelSaw(first.requests[3]);
    expect(compacted).toMatch(
      /This session so far\n.*not yet committed: .*totals\.mjs.*\n.*node --check[^]*> Do the first open task/,
    );
    expect(modelSaw(first.requests[4])).toContain('you changed files but not SESSION-STATE.md');

    let client;
    const second = await night(
      [write(shop, 'tax.mjs', 'export const RATE = 0.2;\n'), () => void client.kill('SIGKILL')],
      {
        onSpawn: (child) => (client = child),
      },
    );
    expect(modelSaw(second.requests[0])).toMatch(
      /Checks: passed[^]*Refunds still need[^]*refunds are not[^]*2 open tasks/,
    );

    const third = await night([
      write(shop, 'sum.mjs', "export { RATE } from './tax.mjs';\n"),
      tick('Add sales tax'),
      state('Tax is added. The receipt is next.'),
      { text: 'Sales tax is added. Should the receipt show it per line or in total?\n\nCommit: Add sales tax' },
    ]);
    expect(modelSaw(third.requests[0])).toMatch(
      /was killed[^]*Not committed, in this working tree: tax\.mjs.*commit these yourself[^]*did not finish/,
    );

    expect(box.json('report').sessions).toMatchObject([
      { asked: [PROMPT], attention: ['ended in a question'], log: [{ subject: 'Add sales tax' }] },
      { asked: [PROMPT], attention: ['was killed or crashed', 'work is in a snapshot, not on the branch'] },
      { said: expect.stringContaining('Refunds'), attention: [], log: [{ subject: 'Round the totals' }, {}] },
    ]);
  });

  test('a subagent is briefed', async () => {
    const shop = sandbox().project('shop', { files: { 'data/raw/a.csv': '1\n' } });
    const input = { description: 'Look', prompt: 'Count the rows', subagent_type: 'general-purpose' };
    const { requests } = await claude(shop, [{ tool: 'Agent', input }]);
    const ofSubagent = requests
      .map(modelSaw)
      .find((text) => text.includes('Count the rows') && !text.includes('Briefing from'));
    expect(ofSubagent).toContain('never change them: data/raw');
  });

  test("a fork and a resumed session count each reply's cost once", async () => {
    const box = sandbox();
    const shop = box.project();
    await claude(shop, [bash('true')]);
    const [{ costUsd: twoReplies }] = box.json('report').sessions;
    await claude(shop, [], { args: ['--continue'] });
    await claude(shop, [], { args: ['--continue', '--fork-session'] });
    expect(box.json('report').sessions).toMatchObject([
      { tokens: { input: 100 }, costUsd: expect.closeTo(twoReplies / 2, 6) },
      { tokens: { input: 300 }, costUsd: expect.closeTo(twoReplies * 1.5, 6) },
    ]);
  });
});
