import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backdate, subjects } from '../../support/repo.ts';
import { BARE_PATH, sandbox } from '../../support/sandbox.ts';

function editSettings(box, edit) {
  const settings = JSON.parse(box.read('.claude/settings.json'));
  edit(settings);
  box.write({ '.claude/settings.json': JSON.stringify(settings) });
}

test('passes under cron without a word, and runs nothing of the personal configuration', () => {
  const box = sandbox();
  const notes = box.project('notes').write({ 'a.txt': 'a' });
  box.personal('commit.also = ["~/notes"]\ncleanup.run = ["touch ~/ran"]\nverify.run = ["touch ~/ran"]');
  expect(box.belay('doctor').stdout).toMatch(/14 test events answered correctly[^]*belay is working/);
  expect(box.run(box.places.commandLink, ['doctor', '--quiet'], { env: { PATH: BARE_PATH } })).toMatchObject({
    status: 0,
    stdout: '',
    stderr: '',
  });
  expect([box.has('ran'), subjects(notes), box.journal()]).toEqual([false, ['First commit'], []]);
});

test.each([
  [
    'a hook is unregistered',
    (box) => editSettings(box, ({ hooks }) => delete hooks.Stop),
    /Not registered.*Stop[^]*belay install/,
  ],
  [
    'hooks are disabled',
    (box) => editSettings(box, (settings) => (settings.disableAllHooks = true)),
    /Remove disableAllHooks/,
  ],
  [
    'a project disables them',
    (_, project) => project.write({ '.claude/settings.local.json': '{"env":{"BELAY":"0"}}' }),
    /Remove env.BELAY/,
  ],
  ['settings do not parse', (box) => box.write({ '.claude/settings.json': '{\n"a": 1,\n}' }), /line 3/],
  [
    'an entry voids the settings',
    (box) => editSettings(box, ({ hooks }) => hooks.PreToolUse.push({ hooks: [{ type: 'command' }] })),
    /hooks.PreToolUse" is invalid/,
  ],
  [
    'a setting has the wrong type',
    (box) => editSettings(box, (settings) => (settings.cleanupPeriodDays = 'x')),
    /must be a number/,
  ],
  ['the plugin is gone', (box) => rmSync(box.places.plugin, { recursive: true }), /skills\/belay is missing/],
  ['the launcher is gone', (box) => rmSync(box.path('.claude/hooks/belay/launch.sh')), /is missing/],
  [
    'a test event is not answered',
    (box) => box.write({ '.claude/hooks/belay/run.sh': 'exit 0' }),
    /SessionStart answered a test event wrongly/,
  ],
  [
    'a configuration awaits trust',
    (_, project) => project.write({ '.claude/belay.toml': '# new' }),
    /awaits trust[^]*belay trust/,
  ],
  ['the personal configuration has a mistake', (box) => box.personal('[comit]'), /Did you mean "commit"/],
  [
    'a formatter is missing',
    (_, project) => project.configure('format.tools = [{ paths = ["*.x"], run = ["no-such-tool"] }]'),
    /Install no-such-tool/,
  ],
  [
    "a check's program is missing",
    (_, project) => project.configure('verify.run = ["cd . && true", "no-such-runner test"]'),
    /Install no-such-runner/,
  ],
  [
    'a lock is stuck',
    (_, project) => backdate(project.write({ '.git/index.lock': '' }).path('.git/index.lock'), 60),
    /index.lock is 60 minutes old/,
  ],
])('fails, with the fix, when %s', (_, damage, message) => {
  const box = sandbox();
  damage(box, box.project());
  expect(box.belay('doctor')).toMatchObject({ status: 1, stdout: expect.stringMatching(message) });
});

test('--expect-session fails until this project has had one', async () => {
  const box = sandbox();
  const project = box.project();
  await box.project('other').session().start();
  expect(project.belay('doctor', '--expect-session', '26h')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('no session in 26 hours'),
  });
  await project.session().start();
  expect(project.json('doctor', '--expect-session', '26h').ok).toBe(true);
  expect(project.belay('doctor', '--expect-session', 'soon').status).toBe(2);
});
