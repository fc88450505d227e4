import { describe, expect, test } from 'vitest';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';

const SHIP = '[[remind]]\nwords = ["ship"]\ntext = "Publishing is done by hand."\n';
const RUN = '[[remind]]\nonly = ["run"]\nsection = "CLAUDE.md#production"\nwhen = "api"\n';

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('a reminder is labelled, skips machine prompts, and is not repeated until compaction', async () => {
    const session = sandbox({ warm }).project('project', { config: SHIP }).session();
    expect(await session.prompt('hello')).toMatchObject({ status: 0, stdout: '' });
    expect((await session.prompt('<task-notification>ship</task-notification>')).agent).toBeUndefined();
    expect((await session.prompt('Ship it')).agent).toBe(
      'belay, a reminder that the user set up:\nPublishing is done by hand.',
    );
    expect((await session.prompt('ship it again')).agent).toBeUndefined();
    await session.start({ source: 'compact' });
    expect((await session.prompt('ship')).agent).toContain('by hand');
  });

  test('a bare verb in the right directory gets a section, as it now reads', async () => {
    const manual = (rule) =>
      `# App\r\n## Production\r\n${rule}\r\n\`\`\`\r\n# sh\r\n\`\`\`\r\n### Keys\r\nx\r\n## Dev\r\ny`;
    const files = { 'CLAUDE.md': manual('Ask first.'), 'api/a': '' };
    const project = sandbox({ warm }).project('project', { config: RUN, files });
    const session = project.session();
    expect((await session.prompt('run')).agent).toBeUndefined();
    session.cwd = project.path('api');
    expect((await session.prompt('run the tests')).agent).toBeUndefined();
    expect((await session.prompt('Run.')).agent).toMatch(/:\n## Production\nAsk first.\n```\n# sh\n```\n### Keys\nx$/);
    project.write({ 'CLAUDE.md': manual('Ask twice.') });
    expect((await session.prompt('run')).agent).toContain('Ask twice.');
  });

  test('a missing section is shown once, blocks nothing and spares the other reminders', async () => {
    const broken = '[[remind]]\nwords = ["ship"]\nsection = "README.md#Release"\n';
    const box = sandbox({ warm });
    const session = box.project('project', { config: broken + SHIP }).session();
    expect(await session.prompt('ship')).toMatchObject({
      status: 0,
      agent: expect.stringContaining('by hand'),
      person: expect.stringContaining('README.md has no such heading'),
    });
    expect((await session.prompt('ship')).person).toBeUndefined();
    expect(box.notes('fault')).toHaveLength(2);
  });

  test('contacts follow their file, stay out of the journal and cannot flood the context', async () => {
    const box = sandbox({ warm });
    const session = box.project().session();
    expect((await session.prompt('Full Name, Nickname')).agent).toBeUndefined();
    const names = Array.from({ length: 30 }, (_, n) => `Person${n}`);
    const crowd = names.map((name) => `- ${name}: ${'word '.repeat(400)}\r\n`).join('');
    box.write({ '.claude/contexts/contacts.md': `\uFEFF- Ada Example: reviews the maths\r\n${crowd}` });
    expect((await session.prompt('ask Ada')).agent).toBe(
      "belay, from the user's contacts:\nAda Example: reviews the maths",
    );
    const { agent } = await session.prompt(names.join(' '));
    expect(agent.length).toBeLessThan(6200);
    expect(agent).toMatch(/The rest is in ~\/.claude\/contexts\/contacts.md[^]+left out 25 more notes/);
    expect(JSON.stringify(box.journal())).not.toContain('Ada');
  });
});

test('a section is found by its text or its GitHub anchor, and no message of an agent spends it', async () => {
  const headings = {
    'Changing `prices.ts`': 'Changing `prices.ts`',
    '🚀 CI/CD & [deploys](https://example.com)': '-cicd--deploys',
    'Café `snake_case`?': 'caf%C3%A9-snake_case',
    Setup: 'setup-1',
    '⚙️Build flags': 'build-flags',
    '<a name="rm-all"></a> Wiping': 'rm-all',
  };
  const text = Object.keys(headings).map((heading, n) => `## ${heading}\n\nRule ${n}.\n`);
  const config = Object.values(headings).map((one) => `[[remind]]\nwords = ["ship"]\nsection = "CLAUDE.md#${one}"\n`);
  const files = { 'CLAUDE.md': `## Setup\n\nOther.\n${text.join('')}` };
  const session = sandbox()
    .project('project', { files, config: config.join('') })
    .session();
  for (const tag of ['agent-message from="a"', 'teammate-message teammate_id="a"', 'cross-session-message']) {
    expect((await session.prompt(`<${tag}>ship`)).agent).toBeUndefined();
  }
  expect((await session.prompt('ship')).agent).toMatch(/Rule 0[^]+Rule 1[^]+Rule 2[^]+Rule 3/);
});
