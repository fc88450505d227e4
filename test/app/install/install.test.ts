import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from '../../support/sandbox.ts';

const SETTINGS = '.claude/settings.json';
const OWN = '{\n    "model": "opus",\n    "hooks": {}\n}';

const fresh = (options) => sandbox({ install: false, ...options });
const run = (box, args, env) => box.run(process.execPath, [join(ROOT, 'dist/start.cjs'), ...args], { env });
const everything = (box, folder = '.') => readdirSync(box.path(folder), { recursive: true }).sort();

test('a second install changes nothing, and uninstall brings the settings back and keeps the data', () => {
  const box = fresh({ homeName: "it's my home" }).write({ [SETTINGS]: OWN, '.claude/contexts/contacts.md': 'mine' });
  box.personal('# mine').check(run(box, ['install']));
  const installed = box.read(SETTINGS);
  expect(installed).not.toContain(box.top);
  expect(box.read(`${SETTINGS}.belay-backup`)).toBe(OWN);
  expect(box.has('.claude/contexts/starter-engineer.md')).toBe(true);

  expect(box.json('install').changes).toEqual([]);
  expect(box.read(SETTINGS)).toBe(installed);

  box.check(box.belay('uninstall'));
  expect(box.read(SETTINGS)).toBe(OWN);
  expect(everything(box, '.claude/hooks')).toEqual([]);
  expect(box.has('.claude/skills/belay')).toBe(false);
  expect(everything(box, '.local/bin')).toEqual([]);
  expect([box.read('.claude/contexts/contacts.md'), box.read('.claude/belay.toml')]).toEqual(['mine', '# mine']);
  expect(run(box, ['uninstall'])).toMatchObject({ status: 0, stdout: 'belay is not installed.\n' });
});

test('uninstall keeps what the user changed since, and removes a file that only belay made', () => {
  const box = sandbox();
  box.check(box.belay('uninstall'));
  expect(box.has(SETTINGS)).toBe(false);
  box.check(run(box, ['install']));
  box.write({ [SETTINGS]: JSON.stringify({ ...JSON.parse(box.read(SETTINGS)), model: 'opus' }) });
  box.check(box.belay('uninstall'));
  expect(JSON.parse(box.read(SETTINGS))).toEqual({ model: 'opus' });
});

test('linked settings are written through the link, and they and their backup stay private', () => {
  const box = fresh().write({ 'dotfiles/settings.json': OWN });
  chmodSync(box.path('dotfiles/settings.json'), 0o600);
  mkdirSync(box.path('.claude'));
  symlinkSync('../dotfiles/settings.json', box.path(SETTINGS));
  box.check(run(box, ['install']));
  expect(lstatSync(box.path(SETTINGS)).isSymbolicLink()).toBe(true);
  expect(box.read('dotfiles/settings.json')).toContain('launch.sh');
  for (const name of [SETTINGS, `${SETTINGS}.belay-backup`]) expect(statSync(box.path(name)).mode & 0o777).toBe(0o600);
});

test.each([
  ['a dry run', {}, ['--dry-run'], 0, 'Would:'],
  ['broken settings', { [SETTINGS]: '{\n"a" 1}' }, [], 1, 'colon expected at line 2. Nothing was changed.'],
  ['UTF-16 settings', { [SETTINGS]: Buffer.from('\uFEFF{}', 'utf16le') }, [], 1, 'is not UTF-8'],
  ['a mistake in belay.toml', { '.claude/belay.toml': 'project = []' }, [], 1, 'Did you mean "projects"?'],
  ['a skill of the same name', { '.claude/skills/belay/SKILL.md': 'mine' }, [], 1, 'files that belay did not install'],
  ["a stranger's files", { '.claude/hooks/belay/notes.txt': 'mine' }, [], 1, 'files that belay did not install'],
])('nothing changes after %s', (_, files, args, status, message) => {
  const box = fresh().write(files);
  const before = everything(box);
  const result = run(box, ['install', ...args]);
  expect(result.status).toBe(status);
  expect(result.stdout + result.stderr).toContain(message);
  expect(everything(box)).toEqual(before);
});

test('an upgrade repairs the program and drops the files of older versions', () => {
  const box = sandbox().write({ '.claude/hooks/belay/run.sh': 'old', '.claude/hooks/belay/retired.sh': 'old' });
  expect(run(box, ['install']).stdout).toContain('upgrade ~/.claude/hooks/belay');
  expect(box.read('.claude/hooks/belay/run.sh')).not.toBe('old');
  expect(box.has('.claude/hooks/belay/retired.sh')).toBe(false);
});

test("other hooks that commit or format, and another program's link, are pointed out and kept", () => {
  const hook = (command) => [{ hooks: [{ type: 'command', command }] }];
  const hooks = {
    Stop: hook('"$HOME"/bin/finish.sh'),
    PostToolUse: hook('npx prettier -w .'),
    SessionEnd: hook('say'),
  };
  const box = fresh().write({
    [SETTINGS]: JSON.stringify({ hooks }),
    'bin/finish.sh': 'git commit -am wip',
    '.local/bin/belay': 'another program',
  });
  expect(JSON.parse(run(box, ['install', '--json']).stdout).notes).toEqual([
    expect.stringContaining('exists and was left alone'),
    expect.stringMatching(/Stop hook .* also commits/),
    expect.stringMatching(/PostToolUse hook .* also formats/),
  ]);
  box.check(run(box, ['uninstall']));
  expect(JSON.parse(box.read(SETTINGS))).toEqual({ hooks });
  expect(box.read('.local/bin/belay')).toBe('another program');
});

test('CLAUDE_CONFIG_DIR and XDG_STATE_HOME move the files, and the entries stay the same bytes', () => {
  const box = fresh();
  box.check(run(box, ['install'], { CLAUDE_CONFIG_DIR: box.path('claude'), XDG_STATE_HOME: box.path('state') }));
  expect(['claude/hooks/belay', 'state/belay', '.claude', '.local/state'].filter((name) => box.has(name))).toEqual([
    'claude/hooks/belay',
    'state/belay',
  ]);
  expect(box.read('claude/settings.json')).toBe(sandbox().read(SETTINGS));
});

test('settings that are synced to a machine without belay block nothing', async () => {
  const box = sandbox();
  const session = box.project().session();
  rmSync(box.places.program, { recursive: true });
  expect(await session.check('Bash', { command: 'ls' })).toMatchObject({ status: 0, stdout: '', stderr: '' });
});
