import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { canMount, onFullDisk, readOnly, withMounts } from '../support/mounts.ts';
import { setUp, snapshots, workingFiles } from '../support/repo.ts';
import { BOTH_WAYS, ROOT, sandbox } from '../support/sandbox.ts';

const lines = (line) => Array.from({ length: 1000 }, (_, n) => `${line(n)}\n`).join('');
const MESSY = lines((n) => `const v${n}   =   ${n}`);
const BELAY = '"$HOME/.local/bin/belay"';

const sending = (session, event, fields) => ({ input: session.payload(event, fields), env: session.env });

describe.skipIf(!canMount)('on a nearly full disk', () => {
  test.each([
    ['prettier', '', 'the disk is full'],
    ["a tool of the person's", 'format.tools = [{ paths = ["*.js"], run = ["prettier", "-w"] }]', 'nearly full'],
  ])('%s leaves the file whole, and the person is told', (_, config, cause) => {
    const project = sandbox().project('project', { config }).write({ 'big.js': MESSY });
    const session = project.session();
    const write = sending(session, 'PostToolUse', {
      tool_name: 'Write',
      tool_input: { file_path: project.path('big.js'), content: MESSY },
      tool_response: { type: 'create', originalFile: null },
    });
    expect(onFullDisk(project, project.dir, 8192, session.command('PostToolUse'), write).stdout).toContain(cause);
    expect(project.read('big.js')).toBe(MESSY);
    expect(project.git('status', '--porcelain')).toBe('?? big.js');
  });

  test('install leaves the settings whole, and fails', () => {
    const settings = JSON.stringify({ permissions: { deny: MESSY.split('\n') } });
    const box = sandbox().write({ '.claude/settings.json': settings });
    // There is room for the backup, but not for the new file as well.
    const result = onFullDisk(box, box.places.base, settings.length + 8192, `${BELAY} install`);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('the disk is full') });
    expect(box.read('.claude/settings.json')).toBe(settings);
    expect(readdirSync(box.places.base).filter((name) => name.includes('.tmp'))).toEqual([]);
  });

  test.each([0, 16_384, 65_536, 131_072])('undo, with %i bytes free, changes nothing and works later', async (free) => {
    const original = MESSY.repeat(20);
    const { project, session } = setUp({ files: { 'big.txt': original, 'a.txt': 'old' } });
    await session.turn({ 'big.txt': 'short', 'a.txt': 'new' });
    const before = workingFiles(project);
    expect(onFullDisk(project, project.dir, free, `${BELAY} undo`).status).toBe(1);
    expect(workingFiles(project)).toEqual(before);
    project.check(project.belay('undo'));
    expect([project.read('big.txt'), project.read('a.txt')]).toEqual([original, 'old']);
  });

  describe.each(BOTH_WAYS)('$way', ({ warm }) => {
    test.each([
      ['passes a long, harmless call', 'ls', 0],
      ['still denies a harmful one', 'git reset --hard', 2],
    ])('with the state folder full, the guard %s', (_, command, status) => {
      const { box, project, session } = setUp({ warm });
      const before = `(${session.command('Notification')}) <~/first >/dev/null
        ${warm ? 'until ls ~/.local/state/belay/workers/*/ready >/dev/null 2>&1; do sleep 0.05; done' : ''}`;
      box.write({ first: session.payload('Notification') });
      const call = sending(session, 'PreToolUse', { tool_input: { command, description: 'x'.repeat(60_000) } });
      const result = onFullDisk(project, box.places.state, 0, session.command('PreToolUse'), { before, ...call });
      expect(result.status, result.stderr).toBe(status);
      expect(result.stderr.includes('git/reset-hard')).toBe(status === 2);
    });
  });
});

describe.skipIf(!canMount).each(BOTH_WAYS)('with the state folder read-only, $way', ({ warm }) => {
  const send = (session, event, fields) =>
    withMounts(
      session.project,
      readOnly(session.box.places.state),
      session.command(event),
      sending(session, event, fields),
    );

  test('the guard judges as ever', async () => {
    const { session } = setUp({ warm });
    await session.start();
    const judge = (command) => send(session, 'PreToolUse', { tool_input: { command } });
    expect([judge('ls').status, judge('make').status]).toEqual([0, 0]);
    expect(judge('git reset --hard').stderr).toContain('git/reset-hard');
  });

  test('belay status and verify work', () => {
    const { box, project } = setUp({ config: 'verify.run = ["true"]' });
    const result = withMounts(project, readOnly(box.places.state), `${BELAY} status && ${BELAY} verify`);
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('1 check passed') });
  });

  test('the work goes to a snapshot, without what is held back, and the person is told', async () => {
    const { project, session } = setUp({ warm });
    await session.working();
    project.write({ 'work.txt': 'work', '.env': 'A=1' });
    expect(send(session, 'Stop').stdout).toMatch(/safe in snapshot.*read-only/);
    expect(project.git('diff', '--name-only', 'HEAD', snapshots(project)[0])).toBe('work.txt');
  });
});

test.skipIf(!canMount)('settings on a read-only disk are explained, with the entries to add', () => {
  const box = sandbox({ install: false }).write({ 'store/settings.json': '{}', '.claude/belay.toml': '' });
  box.run('ln', ['-s', '../store/settings.json', box.places.settings]);
  const install = `node '${join(ROOT, 'dist/start.cjs')}' install`;
  const { status, stdout } = withMounts(box, readOnly(box.path('store')), install);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/settings.json is read-only[^]*"PreToolUse"/)]);

  box.write({ 'store/settings.json': /^\{$[^]*^\}$/m.exec(stdout)[0] });
  expect(withMounts(box, readOnly(box.path('store')), `${install} && ${BELAY} doctor`).status).toBe(0);
});
