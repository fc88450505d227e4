import { describe, expect, test } from 'vitest';
import { createSystem } from '../../../lib/core/system/system.ts';
import { run } from '../../../lib/core/system/run.ts';
import { shortHash } from '../../../lib/core/text/hash.ts';
import { codex, hasCodex, setUpCodex } from '../../support/codex.ts';
import { sandbox } from '../../support/sandbox.ts';

const HOOKS = '.codex/hooks.json';
const THEIRS = '{\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}\n}\n';

/** Writes what the terminal UI does when the person approves. */
async function approve(box) {
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '0' } } },
    { id: 2, method: 'hooks/list', params: { cwds: [box.dir] } },
  ];
  const { stdout } = await run(createSystem(box.env), 'codex', ['app-server', '-c', 'features.plugins=false'], {
    cwd: box.dir,
    timeoutMs: 30_000,
    input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
    holdInputUntil: (output) => output.includes('"id":2'),
  });
  const { hooks } = JSON.parse(/^\{"id":2.*/m.exec(stdout)[0]).result.data[0];
  const tables = hooks.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  box.write({ '.codex/config.toml': tables.join('') });
}

test('someone without Codex gets nothing of it', () => {
  const box = sandbox();
  expect(box.has('.codex')).toBe(false);
  expect(box.belay('doctor').stdout).not.toMatch(/codex/i);
  expect(box.belay('install', '--client', 'cursor').stderr).toContain('--client takes claude or codex');
});

test('Codex is registered with where it is found, and uninstall gives its file back', () => {
  const box = sandbox().write({ [HOOKS]: THEIRS });
  expect(box.belay('install').stdout).toContain('Codex skips hooks until you approve them');
  expect(JSON.parse(box.read(HOOKS)).hooks.Stop[0].hooks[0].command).toBe('true');
  expect([box.read(`${HOOKS}.belay-backup`), box.has('.codex/config.toml')]).toEqual([THEIRS, false]);
  expect(box.belay('install').stdout).toContain('up to date');
  box.check(box.belay('uninstall'));
  expect(box.read(HOOKS)).toBe(THEIRS);
});

test('taking belay out of one client lasts until it is asked for again', () => {
  const box = sandbox();
  box.check(box.belay('install', '--client', 'codex'));
  box.check(box.belay('uninstall', '--client', 'codex'));
  box.check(box.belay('install'));
  expect([box.has(HOOKS), box.belay('doctor').status]).toEqual([false, 0]);
  box.check(box.belay('install', '--client', 'codex'));
  expect(box.read(HOOKS)).toContain('set -- Stop codex');
});

test('a file that Codex would ignore is named, and a broken one is left alone', () => {
  const box = sandbox().write({ [HOOKS]: '{ "hooks": {}, }' });
  expect(box.belay('install').stderr).toMatch(/hooks\.json is not valid JSON: a comma/);
  expect(box.read(HOOKS)).toBe('{ "hooks": {}, }');
  box.write({ [HOOKS]: '{ "$schema": "x" }' });
  expect(box.belay('install')).toMatchObject({ status: 1, stdout: expect.stringContaining('has the key "$schema"') });
});

test('the entries are those that people have approved', () => {
  const box = sandbox();
  box.check(box.belay('install', '--client', 'codex'));
  // Changing them switches belay off for every user of Codex, until they approve again.
  expect(shortHash(box.read(HOOKS))).toMatchInlineSnapshot(`"ff47adba48392557"`);
});

describe.skipIf(!hasCodex)('approval in the real Codex', () => {
  test('doctor fails until the person approves, and an upgrade keeps that', async () => {
    const { box, project } = setUpCodex();
    expect(box.belay('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('until you approve them') });
    expect(box.belay('doctor', '--before-approval').status).toBe(0);
    expect((await codex(project, [], { approved: false })).saw).not.toContain('Briefing from belay');

    await approve(box);
    box.write({ '.claude/hooks/belay/run.sh': '# an older version\n' }).install();
    expect(box.belay('doctor')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Hooks approved in Codex'),
    });
    expect((await codex(project, [], { approved: false })).saw).toContain('Briefing from belay');
  });

  test.each([
    ['all hooks are off', (text) => `[features]\nhooks = false\n${text}`, "does not load belay's hooks"],
    ['one is off', (text) => `${text}enabled = false\n`, 'switched off'],
  ])('doctor fails when %s', async (_, change, says) => {
    const { box } = setUpCodex();
    await approve(box);
    box.write({ '.codex/config.toml': change(box.read('.codex/config.toml')) });
    expect(box.belay('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining(says) });
  });

  test('an unknown key does void the file', async () => {
    const { box, project } = setUpCodex();
    box.write({ [HOOKS]: JSON.stringify({ ...JSON.parse(box.read(HOOKS)), note: 'x' }) });
    expect((await codex(project, [])).saw).not.toContain('Briefing from belay');
  });
});
