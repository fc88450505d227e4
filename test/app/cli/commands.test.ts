import { expect, test } from 'vitest';
import { COMMANDS } from '../../../lib/app/cli/commands.ts';
import { sandbox } from '../../support/sandbox.ts';

test('every command has help with an example, and --json', () => {
  const box = sandbox();
  for (const { usage } of Object.values(COMMANDS).flat()) {
    const [name] = usage.split(' ');
    expect(box.belay(name, '--help')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(`--json[^]*Example:\\n.*belay ${name}`),
    });
  }
});

test('a wrong call exits 2, and a failure exits 1 with one line', () => {
  const box = sandbox();
  expect([[], ['staus'], ['status', '--nope'], ['restore']].map((args) => box.belay(...args).status)).toEqual([
    2, 2, 2, 2,
  ]);
  expect(box.belay('save')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^belay: .* Opt in with: belay init\n$/),
  });
});

test('status says what is on, the last save, what is held back and which configuration is in force', async () => {
  const box = sandbox().personal('notify.webhook = "http://127.0.0.1:1/private-topic"');
  const project = box.project('shop', { config: 'verify.run = ["true"]' });
  project.write({ 'a.txt': 'a', '.env': 'A=1', '.claude/belay.toml': 'commit.mode = "off"' }).belay('save');
  expect(project.belay('status').stdout).toMatch(
    /~\/.claude\/belay.toml, .claude\/belay.toml[^]*Verify +true\nCommit +the session's files at each Stop[^]*Last save +commit \w{8}[^]*\.env: a file for secrets[^]*belay trust/,
  );
  expect(project.belay('status', '--json').stdout).not.toContain('private-topic');
  expect(box.json('status')).toEqual({ optedIn: false });
});

test('init says on which branches it will only take snapshots', () => {
  const project = sandbox().project('shop', { optIn: false });
  project.git('remote', 'add', 'origin', project.dir);
  project.git('commit', '-q', '--allow-empty', '-m', 'Theirs', '--author', 'Other <other@example.invalid>');
  expect(project.belay('init').stdout).toContain('Others commit on main too, so there belay takes only snapshots');
});
