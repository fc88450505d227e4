import { mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { EVENT_NAMES } from '../../../lib/core/host/events.ts';
import { BOTH_WAYS, sandbox } from '../../support/sandbox.ts';

const EVENTS = EVENT_NAMES;
const GUARDS = ['PreToolUse', 'PreSkillShellCommand'];
const QUIET = { status: 0, stdout: '', stderr: '' };
const NODE_PATH = '.claude/hooks/belay/node-path';

/** Puts a script in Node's place, which passes for a fit one. */
function replaceNode(box, body) {
  box.write({
    'fake-node': `#!/bin/sh\n[ "$1" != -p ] || exec echo "$0"\n${body}\n`,
    [NODE_PATH]: `${box.path('fake-node')}\n`,
  });
}

/** Leaves the launcher no Node to find, though this machine has one in a usual place. */
function removeEveryNode(box) {
  const script = '.claude/hooks/belay/find-node.sh';
  box.write({ [NODE_PATH]: '', [script]: `${box.read(script)}\nbelay_search_node() { return 1; }` });
}

describe('does nothing, and starts no Node', () => {
  test.each([
    ['in a project that is not opted in', (box) => box.project('project-two', { optIn: false }).session()],
    ['with BELAY=0', (box) => box.at(box.path('project')).session({ env: { BELAY: '0' } })],
    [
      'where belay is not installed',
      (box) => (rmSync(box.places.program, { recursive: true }), box.at(box.path('project')).session()),
    ],
  ])('%s', async (_, prepare) => {
    const box = sandbox();
    box.project();
    replaceNode(box, 'touch ~/started');
    const session = prepare(box);
    for (const event of EVENTS) expect(await session.launch(event, 'not even JSON').done, event).toMatchObject(QUIET);
    expect(box.has('started')).toBe(false);
  });

  test('but hints once at SessionStart that a belay.toml is not trusted', async () => {
    const box = sandbox();
    const project = box.project('clone', { optIn: false, files: { '.claude/belay.toml': '', 'sub/a': '' } });
    box.personal('').belay('install');
    replaceNode(box, 'touch ~/started');
    expect((await box.at(project.path('sub')).session().start()).person).toContain('belay trust');
    expect(await box.project('plain', { optIn: false }).session().start()).toMatchObject(QUIET);
    expect(box.has('started')).toBe(false);
  });
});

test('finds the project from a link, a subfolder, a linked worktree, and under an awkward name', async () => {
  const box = sandbox({ homeName: "my 'home'" });
  const project = box.project("it's *a* $(project) [x]", { files: { 'sub/a': '' } });
  project.git('worktree', 'add', '-q', '--detach', box.path('elsewhere'));
  symlinkSync(project.dir, box.path('link'));
  for (const dir of [box.path('link/sub'), box.path('elsewhere/sub')])
    await box
      .at(dir)
      .session({ env: { PWD: dir } })
      .send('Notification');
  expect(box.journal().map((entry) => entry.project)).toEqual([project.dir, project.dir]);
});

test('sees a change of the personal configuration, even one with an older date', async () => {
  const box = sandbox().personal('');
  const session = box.project('listed', { optIn: false }).session();
  await session.send('PostToolUse');
  utimesSync(box.personal('projects = ["~/listed"]').places.personalConfig, 1e9, 1e9);
  await session.send('PostToolUse');
  expect(box.journal()).toHaveLength(1);
});

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('every event is journaled with its outcome and duration', async () => {
    const box = sandbox({ warm }).personal('notify.desktop = false');
    const session = box.project().session();
    for (const event of EVENTS) expect((await session.send(event)).status, event).toBe(0);
    const timed = box.journal().filter(({ ms }) => ms > 0);
    expect(new Set(timed.map(({ event }) => event))).toEqual(new Set(EVENTS));
    expect(box.journal('faults')).toEqual([]);
  });

  test.each([
    ['empty', '', 'payload is empty'],
    ['malformed', '{"prompt": "a private', 'not valid JSON'],
    ['of another shape', '[1]', 'has no cwd'],
    ['over the limit', ' '.repeat(17 * 2 ** 20), 'limit of 16 MB'],
  ])('a payload that is %s is denied by the guard and blocks nothing else', async (_, input, cause) => {
    const box = sandbox({ warm });
    const session = box.project().session();
    await session.start();
    for (const event of [...GUARDS, 'UserPromptSubmit', 'Stop']) {
      const { status, block, person } = await session.launch(event, input).done;
      expect([status, GUARDS.includes(event) ? block : person]).toEqual([
        GUARDS.includes(event) ? 2 : 0,
        expect.stringContaining(cause),
      ]);
    }
    expect(box.journal('faults').map(({ notes }) => notes[0].detail)).toEqual(
      Array(4).fill(expect.stringContaining(cause)),
    );
    expect((await box.at(session.cwd).session().start()).person).toContain('4 hooks failed');
  });

  test('a long payload in any script arrives whole', async () => {
    const box = sandbox({ warm });
    const session = box
      .project('project', { config: 'remind = [{ words = ["finale"], text = "Seen." }]' })
      .session({ env: { LANG: 'C.UTF-8' } });
    expect((await session.prompt(`${'漢é😀\\'.repeat(50_000)} finale`)).agent).toContain('Seen.');
  });
});

test('the guard works without any PATH', async () => {
  const session = sandbox()
    .project()
    .session({ env: { PATH: '/nonexistent' } });
  expect((await session.check('Bash', { command: 'git reset --hard' })).block).toContain('git/reset-hard');
});

describe('when Node fails', () => {
  test.each([
    ['is missing', removeEveryNode, 'Node was not found'],
    [
      'crashes',
      (box) => replaceNode(box, String.raw`printf '%s\n' 'TypeError: "a" \ b' >&2; exit 1`),
      String.raw`TypeError: "a" \ b`,
    ],
  ])(
    'because it %s, the guard denies with the cause and the way out, and the rest go on',
    async (_, breakNode, cause) => {
      const box = sandbox();
      const [strict, lenient] = [
        box.project().session(),
        box.project('lenient', { config: 'guard.on_error = "pass"' }).session(),
      ];
      breakNode(box);
      const { block } = await strict.check('Bash', { command: 'ls' });
      expect(block).toContain(cause);
      expect(block).toContain('belay doctor');
      for (const result of [await strict.stop(), await lenient.check('Bash', { command: 'ls' })]) {
        expect(result).toMatchObject({ status: 0, block: undefined, person: expect.stringContaining(cause) });
      }
      expect(box.journal('faults')).toHaveLength(3);
    },
  );

  test("by hanging, the launcher's own deadline denies and ends it", async () => {
    const box = sandbox();
    const session = box.project().session();
    replaceNode(box, "echo $$ >~/pid; trap '' TERM; while :; do sleep 0.1; done");
    box.write({
      '.claude/hooks/belay/run.sh': box.read('.claude/hooks/belay/run.sh').replace('deadline=15', 'deadline=2'),
    });
    expect((await session.check('Bash', { command: 'ls' })).block).toContain('no answer within 2 seconds');
    await expect.poll(() => box.run('ps', ['-o', 'stat=', '-p', box.read('pid').trim()]).stdout).toMatch(/^(Z.*\n)?$/);
  });

  test('a stray line from a preloaded script does not cancel the answer', async () => {
    const box = sandbox().write({ 'noise.cjs': 'console.log("hello")' });
    const session = box.project().session({ env: { NODE_OPTIONS: `--require ${box.path('noise.cjs')}` } });
    expect((await session.start()).agent).toContain('belay');
  });
});

test.each([
  '.nvm/versions/node/v24.0.0/bin',
  '.local/share/fnm/node-versions/v24.0.0/installation/bin',
  'Library/Application Support/fnm/node-versions/v24.0.0/installation/bin',
  '.volta/tools/image/node/24.0.0/bin',
  '.local/share/mise/installs/node/24/bin',
])('with a bare PATH and the recorded Node gone, it finds one in ~/%s and skips an old one', async (folder) => {
  const box = sandbox();
  const project = box.project();
  mkdirSync(box.path('bare'));
  for (const tool of ['bash', 'git'])
    symlinkSync(box.run('sh', ['-c', `command -v ${tool}`]).stdout.trim(), box.path('bare', tool));
  box.write({
    [NODE_PATH]: '/removed/by/an/upgrade/node\n',
    '.nvm/versions/node/v16.0.0/bin/node': '#!/bin/sh\necho\n',
    [`${folder}/node`]: `#!/bin/sh\n: >~/asked; exec '${process.execPath}' "$@"\n`,
  });
  expect((await project.session({ env: { PATH: box.path('bare') } }).start()).agent).toContain('belay');
  expect([box.has('asked'), dirname(readFileSync(box.path(NODE_PATH), 'utf8'))]).toEqual([
    true,
    dirname(process.execPath),
  ]);
});

test.each(BOTH_WAYS)('$way: a long payload and a long reply keep every byte in a UTF-8 locale', async ({ warm }) => {
  const text = 'é\\"漢 😀 '.repeat(150).trim();
  const project = sandbox({ warm }).project('project', { config: `remind = [{ words = ["ship"], text = '${text}' }]` });
  const session = project.session({ env: { LANG: 'C.UTF-8' } });
  const { stdout } = await session.prompt(`${'漢字 '.repeat(12_000)}ship`);
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toContain(text);
});
