import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeCode } from '../../lib/core/host/claude-code/client.ts';
import { entriesFile } from '../../lib/core/host/entries.ts';
import { bash, claude, hasClient, toolResults } from '../support/client.ts';
import { canMount } from '../support/mounts.ts';
import { changedIn, setUp } from '../support/repo.ts';
import { BOTH_WAYS, hasTool, ROOT, sandbox, TOOLS } from '../support/sandbox.ts';

const SETTINGS = '.claude/settings.json';
const QUIET = { status: 0, stdout: '', stderr: '' };
const install = (box) => box.run(process.execPath, [join(ROOT, 'dist/start.cjs'), 'install']);

test.skipIf(!hasTool('claude-oldest'))(
  "the oldest client keeps the person's rules, and is guarded and saved",
  async () => {
    const box = sandbox({ install: false }).write({ [SETTINGS]: '{"permissions":{"deny":["Bash(touch:*)"]}}' });
    const project = box.install().project();
    const claudeBin = join(TOOLS, 'claude-oldest');
    expect(box.run(claudeBin, ['--version']).stdout).toContain(claudeCode.oldest);
    const turns = [bash('touch forbidden'), bash('git reset --hard'), bash('echo a > a.txt')];
    const { requests } = await claude(project, turns, { claudeBin });
    expect(project.has('forbidden')).toBe(false);
    expect(toolResults(requests[2]).at(-1).text).toContain('git/reset-hard');
    expect(changedIn(project)).toEqual(['a.txt']);
  },
);

test("an upgrade takes newer events out of the settings, as doctor asks, and keeps the person's own", () => {
  const box = sandbox();
  const { hooks } = JSON.parse(box.read(SETTINGS));
  const theirs = { hooks: [{ type: 'command', command: 'say stopped' }] };
  const harmful = JSON.parse(entriesFile(claudeCode, 'plugin')).hooks;
  harmful.StopFailure.push(theirs);
  box.write({ [SETTINGS]: JSON.stringify({ hooks: { ...hooks, ...harmful } }) });
  expect(box.belay('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('older client ignores') });
  box.check(install(box));
  expect(JSON.parse(box.read(SETTINGS)).hooks).toEqual({ ...hooks, StopFailure: [theirs] });
});

test.each([
  ['2.1.99', 1, `2.1.99 is older than ${claudeCode.oldest}`],
  ['2.10.0', 0, 'Claude Code 2.10.0'],
])('doctor judges a client of version %s', (version, status, text) => {
  const box = sandbox().write({ 'bin/claude': `#!/bin/sh\necho '${version} (Claude Code)'\n` });
  const env = { PATH: `${box.path('bin')}:${box.env.PATH}` };
  expect(box.run(box.places.commandLink, ['doctor'], { env })).toMatchObject({
    status,
    stdout: expect.stringContaining(text),
  });
});

test.each([
  ['{"disableAllHooks":true}', 'disableAllHooks'],
  ['{"cleanupPeriodDays":"x"}', 'must be a number'],
])('install does not report success on %s', (settings, cause) => {
  const { status, stdout } = install(sandbox({ install: false }).write({ [SETTINGS]: settings }));
  expect([status, stdout]).toEqual([1, expect.stringMatching(`not at work yet.*${cause}`)]);
});

test('write-protected settings are left as they are, and the entries are printed', () => {
  const box = sandbox({ install: false }).write({ [SETTINGS]: '{}' });
  chmodSync(box.places.settings, 0o444);
  expect(install(box)).toMatchObject({ status: 1, stdout: expect.stringMatching(/read-only[^]*"SessionEnd"/) });
  expect(box.read(SETTINGS)).toBe('{}');
});

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test.each([
    ['Cursor', {}, { conversation_id: 'c', cursor_version: '2026.09.02', cwd: '', tool_name: 'Shell' }],
    ['Grok', { GROK_HOOK_EVENT: 'pre_tool_use' }, { sessionId: 'g', toolName: 'run_in_terminal' }],
  ])('belay stands aside for %s, and journals that once', async (name, env, fields) => {
    const { box, project } = setUp({ warm });
    const session = project.session({ env });
    if (warm) await project.session().warmUp();
    const payload = JSON.stringify({ ...fields, tool_input: { command: 'ls' } });
    for (const event of ['SessionStart', 'PreToolUse', 'Stop'])
      expect(await session.launch(event, payload).done, event).toMatchObject(QUIET);
    expect(box.notes('skipped').map(({ detail }) => detail)).toEqual([expect.stringContaining(name)]);
  });
});

test("Claude Code in another agent's terminal is still guarded", async () => {
  const session = setUp().project.session({ env: { CLAUDECODE: '1', CURSOR_VERSION: '2026.09.02' } });
  expect((await session.check('Bash', { command: 'git reset --hard' })).status).toBe(2);
});

test.skipIf(!hasClient || !canMount || !hasTool('bwrap') || !hasTool('socat'))(
  "in the client's sandbox, the scratch folder can be written, and status and verify work",
  async () => {
    const box = sandbox();
    const files = { [SETTINGS]: '{"sandbox":{"enabled":true}}' };
    const project = box.project('project', { files, config: 'verify.run = ["true"]' });
    const commands = [
      'touch ~/outside',
      'echo a > "$BELAY_SCRATCH/a"',
      '~/.local/bin/belay status',
      '~/.local/bin/belay verify',
    ];
    const results = toolResults((await claude(project, commands.map(bash))).requests[4]);
    expect(results).toMatchObject([
      { isError: true, text: expect.stringContaining('Read-only') },
      { isError: false },
      { isError: false },
      { isError: false, text: expect.stringContaining('1 check passed') },
    ]);
  },
);
