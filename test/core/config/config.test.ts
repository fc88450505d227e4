import { describe, expect, test } from 'vitest';
import { combineLayers, parseLayer } from '../../../lib/core/config/parse.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';

const layer = (toml) => parseLayer(toml, 'belay.toml', 'project');
const reminder = (text) => `[[remind]]\nwords = ["ship"]\ntext = "${text}"\n`;

test.each([
  ['[commit]\nmode = branch', 'belay.toml, line 2:'],
  ['[commit]\nmode = “off”', 'Use straight quotes.'],
  ['[commit]\nmode =\u00A0"off"', 'no-break'],
  ['```toml\n[commit]\n```', 'Remove the ``` lines'],
  ['[comit]', 'comit is not a setting. Did you mean "commit"?'],
  ['[Commit]', 'Did you mean "commit"?'],
  ['[commit]\nsnapshot-on = []', 'commit.snapshot-on is not a setting. Did you mean "snapshot_on"?'],
  ['snapshot_on = []', 'It belongs under [commit].'],
  ['[commit]\nprojects = []', 'Move "projects" above the first [table].'],
  ['[format]\ncolour = 1', 'Expected one of: when, tools.'],
  ['[commit]\nmode = "never"', 'commit.mode must be "branch" or "snapshot" or "off", not "never".'],
  ['[commit]\nmode = "Snapshot"', 'Did you mean "snapshot"?'],
  ['[commit]\nmax_file_mb = "10"', 'commit.max_file_mb must be a number, not "10".'],
  ['[commit]\nmax_file_mb = 0', 'commit.max_file_mb must be more than 0.'],
  ['[verify]\nrun = "npm test"', 'verify.run must be a list in [ ], not "npm test".'],
  ['[context]\nservices = { api = 70000 }', 'context.services.api must be a port.'],
  ['[context]\nservices = [3000]', 'context.services must be a table, not a list in [ ].'],
  ['commit = []', 'commit must be a table, not a list in [ ].'],
  ['[[commit]]\nmode = "off"', 'commit must be a table, not a list in [ ].'],
  ['[remind]\nwords = ["a"]\ntext = "b"', 'remind is a list of tables. Write [[remind]].'],
  [`${reminder('a')}[[remind]]\ntext = "b"`, 'remind[2] needs `words` or `only`.'],
  ['[[context.agent]]\nwhen = "x"', 'context.agent[1].file is missing.'],
  ['[notify]\nwebhook = "https://example.com"', 'notify belongs in the personal ~/.claude/belay.toml.'],
  ['[commit]\nalso = ["~/notes"]', 'commit.also belongs in the personal'],
])('%j: %s', (toml, message) => {
  expect(() => layer(toml)).toThrow(message);
});

test('an empty file turns on context, formatting, guards and auto-commit', () => {
  expect(combineLayers([layer('')])).toMatchObject({
    context: { state: 'SESSION-STATE.md' },
    format: { when: 'edit' },
    guard: { mode: 'enforce' },
    commit: { mode: 'branch' },
  });
});

test('later layers win key by key, lists are replaced and [[tables]] add up', () => {
  const config = combineLayers([
    layer(`[commit]\nmode = "off"\nsnapshot_on = ["a"]\n[context.services]\napi = 1\n${reminder('first')}`),
    layer(`[commit]\nsnapshot_on = ["b"]\n[context.services]\nweb = 2\n${reminder('second')}`),
  ]);
  expect(config.commit).toMatchObject({ mode: 'off', snapshot_on: ['b'] });
  expect(config.context.services).toEqual({ api: 1, web: 2 });
  expect(config.remind.map(({ text }) => text)).toEqual(['first', 'second']);
});

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('the personal, project and local files all count, however they were saved', async () => {
    const box = sandbox({ warm }).personal(`\uFEFF${reminder('personal')}`.replaceAll('\n', '\r\n'));
    const project = box.project().write({ '.claude/belay.local.toml': reminder('local').replaceAll('\n', '\r') });
    project.configure(`\uFEFF${reminder('project')}`);
    expect((await project.session().prompt('ship')).agent).toMatch(/personal[^]+project[^]+local/);
  });

  test('a mistake in the personal file is told once, and its last good copy stays in force', async () => {
    const box = sandbox({ warm }).personal(reminder('still here'));
    const session = box.project().session();
    await session.start();
    box.personal('[comit]');
    expect(await session.prompt('ship')).toMatchObject({
      agent: expect.stringContaining('still here'),
      person: expect.stringContaining('Did you mean "commit"?'),
    });
    expect((await session.prompt()).person).toBeUndefined();
  });
});
