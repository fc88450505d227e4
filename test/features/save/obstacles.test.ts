import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { repoAt } from '../../../lib/core/git/locate.ts';
import { startFromPs } from '../../../lib/core/system/process-id.ts';
import { lsofTable, processTable } from '../../../lib/core/system/processes.ts';
import { createSystem } from '../../../lib/core/system/system.ts';
import { waitUntil } from '../../../lib/core/system/waiting.ts';
import { assertStale, locksIn } from '../../../lib/features/save/locks/foreign-locks.ts';
import { liveGits } from '../../../lib/features/save/locks/live-gits.ts';
import { backdate, changedIn, head, setUp, snapshots, subjects } from '../../support/repo.ts';
import { hasTool } from '../../support/sandbox.ts';

const ELEVEN_DAYS = 11 * 24 * 60;

async function expectSnapshot(project, session, cause) {
  const before = [head(project), project.git('ls-files', '--stage')];
  const { person, status } = await session.turn({ 'work.txt': 'work' });
  expect([status, person]).toEqual([0, expect.stringContaining(cause)]);
  expect(project.git('show', `${snapshots(project)[0]}:work.txt`)).toBe('work');
  expect([head(project), project.git('ls-files', '--stage')]).toEqual(before);
}

/** Starts a real git whose editor waits until `finish` is called. */
async function waitingInEditor(box, args, cwd) {
  box.write({
    editor: `#!/bin/sh\ntouch ~/editing\nuntil [ -e ~/done ]; do sleep 0.05; done\necho 'By the person' >"$1"\n`,
  });
  const child = box.start('git', args, { cwd, env: { GIT_EDITOR: box.path('editor') } });
  await waitUntil(() => box.has('editing'), 20_000);
  return { child, finish: async () => (box.write({ done: '' }), (await once(child, 'exit'))[0]) };
}

describe('locks', () => {
  test.each([
    ['.git/index.lock', ''],
    ['.git/index.lock', 'DIRC half written'],
    ['.git/HEAD.lock', ''],
    ['.git/refs/heads/main.lock', ''],
  ])('a stale %s is moved aside, and the person is told', async (lock, content) => {
    const { project, session } = setUp();
    backdate(project.write({ [lock]: content }).path(lock), ELEVEN_DAYS);
    expect((await session.turn({ 'a.txt': 'a' })).person).toContain(`Moved aside ${lock}, which was 11 days old`);
    expect(changedIn(project)).toEqual(['a.txt']);
    expect(project.read(`.git/belay/stale-${lock.split('/').at(-1)}`)).toBe(content);
  });

  test('a stale lock in a linked worktree, from a subfolder', async () => {
    const { box, project } = setUp();
    project.git('worktree', 'add', '-q', box.path('linked'));
    const lock = '.git/worktrees/linked/index.lock';
    backdate(project.write({ [lock]: '' }).path(lock), 10);
    const linked = box.at(box.path('linked')).write({ 'sub/.keep': '' });
    await box.at(linked.path('sub')).session().turn({ 'a.txt': 'a' });
    expect([changedIn(linked), subjects(project)]).toEqual([['sub/a.txt'], ['First commit']]);
  });

  test.each([
    [1, 'another program holds .git/index.lock'],
    [-60, 'dated in the future'],
  ])('a lock %i minutes old is kept', async (minutes, cause) => {
    const { project, session } = setUp();
    backdate(project.write({ '.git/index.lock': '' }).path('.git/index.lock'), minutes);
    await expectSnapshot(project, session, cause);
    expect(project.has('.git/index.lock')).toBe(true);
  });

  test("the cause is told once, and the work is committed as the agent's when the way is clear", async () => {
    const { project, session } = setUp();
    await expectSnapshot(project.write({ '.git/index.lock': '' }), session, 'another program');
    expect((await session.turn({ 'more.txt': 'more' })).person).toBeUndefined();
    project.run('rm', ['.git/index.lock']);
    project.write({ 'mine.txt': 'mine' });
    await session.turn({});
    expect([changedIn(project), project.git('status', '--porcelain')]).toEqual([
      ['more.txt', 'work.txt'],
      '?? mine.txt',
    ]);
  });

  test('an old lock that a program holds open is kept', async () => {
    const { box, project, session } = setUp();
    box.start('sh', ['-c', 'exec 3>project/.git/index.lock; touch opened; exec sleep 600'], { cwd: box.dir });
    await waitUntil(() => box.has('opened'), 20_000);
    backdate(project.path('.git/index.lock'), 10);
    await expectSnapshot(project, session, 'a running program may own it');
  });

  test('an old lock is kept when the process list cannot be read', async () => {
    const { box, project } = setUp();
    backdate(project.write({ '.git/index.lock': '' }).path('.git/index.lock'), 10);
    const [system, repo] = [createSystem(box.env), repoAt(project.dir)];
    const worktree = { system, repo, workspace: { ...system, config: { commit: { stale_lock_minutes: 5 } } } };
    const table = { ...processTable(system), startTimes: () => Promise.reject(new Error('ps failed')) };
    await expect(assertStale(worktree, locksIn(repo, 'main')[0], table)).rejects.toThrow('process list cannot be read');
  });

  test('a git that never locks, or works elsewhere, does not keep a stale lock', async () => {
    const { box, project, session } = setUp({ config: 'commit.stale_lock_minutes = 0.001' });
    box.start('git', ['cat-file', '--batch'], { cwd: project.dir, stdio: ['pipe', 'ignore', 'ignore'] });
    await waitingInEditor(box, ['commit', '--allow-empty'], box.project('other', { optIn: false }).dir);
    project.write({ '.git/index.lock': '' });
    await session.turn({ 'a.txt': 'a' });
    expect(changedIn(project)).toEqual(['a.txt']);
  });
});

describe("the person's commit in an editor survives", () => {
  test.each([
    ['commit -a, with a lock that looks stale', (project) => [['commit', '-a'], project.dir]],
    ['plain commit, with no lock', (project) => [['commit', '--allow-empty'], project.dir]],
    [
      '--git-dir from elsewhere',
      (project) => [[`--git-dir=${project.path('.git')}`, 'commit', '--allow-empty'], project.box.path('.claude')],
    ],
  ])('%s', async (_, command) => {
    const { box, project, session } = setUp();
    const { finish } = await waitingInEditor(box, ...command(project.write({ 'README.md': 'edited' })));
    if (project.has('.git/index.lock')) backdate(project.path('.git/index.lock'), 10);
    await expectSnapshot(project, session, 'git commit is running');
    expect([await finish(), subjects(project)[0]]).toEqual([0, 'By the person']);
  });
});

describe.skipIf(!hasTool('lsof'))('the way of macOS, through ps and lsof', () => {
  test("finds a git's directory, and who has a lock open", async () => {
    const { box } = setUp();
    const project = box.project('café with space', { optIn: false });
    const { child, finish } = await waitingInEditor(
      box,
      ['commit', '-a'],
      project.write({ 'README.md': 'edited' }).dir,
    );
    const [system, repo] = [createSystem(box.env), repoAt(project.dir)];
    const table = lsofTable(system);
    const judge = () =>
      assertStale(
        { system, repo, workspace: { ...system, config: { commit: { stale_lock_minutes: 5 } } } },
        locksIn(repo, 'main')[0],
        table,
      );
    expect(await liveGits(table, repo)).toContainEqual({ pid: child.pid, command: 'commit', place: 'here' });
    backdate(project.path('.git/index.lock'), 10);
    await expect(judge()).rejects.toThrow('may own it');

    await finish();
    backdate(project.write({ '.git/index.lock': '' }).path('.git/index.lock'), 10);
    await expect(judge()).resolves.toBeUndefined();
    box.start('sh', ['-c', 'exec 3<.git/index.lock; exec sleep 600'], { cwd: project.dir });
    await expect.poll(() => table.hasOpen(project.path('.git/index.lock')), { timeout: 20_000 }).toBe(true);
  });

  test('tells a process by its start time', () => {
    expect(Math.abs(Number(startFromPs(process.pid)) - (Date.now() / 1000 - process.uptime()))).toBeLessThan(60);
    expect(startFromPs(2 ** 22 - 1)).toBeUndefined();
  });
});

describe('an operation in progress gets a snapshot and goes on', () => {
  test.each([
    ['merge', 'git merge side', 'merge is in progress'],
    ['rebase', 'git rebase side', 'rebase is in progress'],
    ['cherry-pick', 'git cherry-pick side', 'cherry-pick is in progress'],
    ['revert', 'git revert --no-edit side', 'revert is in progress'],
    ['am', 'git format-patch -1 --stdout side | git am -3', 'am is in progress'],
    ['bisect', 'git bisect start', 'bisect is in progress'],
    ['stash pop', 'echo x >f; git stash; git checkout side -- f; git commit -m f; git stash pop', 'unmerged paths'],
    ['detached HEAD', 'git switch --detach', 'HEAD is detached'],
  ])('%s', async (_, command, cause) => {
    const { project, session } = setUp({ files: { f: 'base\n' } });
    project.git('switch', '-q', '-c', 'side');
    project.commit('Side', { f: 'side\n' });
    project.git('switch', '-q', 'main');
    project.commit('Main', { f: 'main\n' });
    project.run('sh', ['-c', command]);
    const state = project.git('status', '-uno');
    await expectSnapshot(project, session, cause);
    expect(project.git('status', '-uno')).toBe(state);
  });
});

describe("the repository's hooks and signing", () => {
  const hook = (project, body, name = 'pre-commit') =>
    project.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${body}\n` });

  test('no identity', async () => {
    const { box, project, session } = setUp();
    box.write({ '.gitconfig': '[user]\nuseConfigOnly = true\n' });
    await expectSnapshot(project, session, 'Set user.name and user.email');
  });

  test('a failing hook is quoted, and takes the labelled commit back too', async () => {
    const { project, session } = setUp();
    hook(project, 'git show :work.txt | grep -q work && echo "error: work.txt is bad" && exit 1; exit 0');
    project.write({ 'work.txt': 'mine' });
    await expectSnapshot(project, session, 'a commit hook failed: error: work.txt is bad');
  });

  test("a hook's finding is quoted before its noise, and its whole output is kept", async () => {
    const { project, session } = setUp();
    hook(project, 'echo "task failed"; echo "src/a.ts:7: no console.log"; echo "see the wiki"; exit 1');
    await expectSnapshot(
      project,
      session,
      'src/a.ts:7: no console.log | task failed (all of it is in .git/belay/commit.log)',
    );
    expect(project.read('.git/belay/commit.log')).toContain('see the wiki');
  });

  test('a hanging hook is ended with all its children', async () => {
    const { box, project, session } = setUp({ config: 'commit.timeout_seconds = 1' });
    await expectSnapshot(
      hook(project, "trap '' TERM; sleep 600 & echo $! >~/child; wait"),
      session,
      'took more than 1 second',
    );
    expect(startFromPs(Number(box.read('child')))).toBeUndefined();
    expect(project.has('.git/index.lock')).toBe(false);
  });

  test.each([
    ['adds its fix', 'echo fixed >a.txt; git add a.txt'],
    ['fails after its fix', 'grep -q fixed a.txt || { echo fixed >a.txt; exit 1; }'],
  ])('a hook that %s ends in one clean commit', async (_, body) => {
    const { project, session } = setUp();
    hook(project, body);
    await session.turn({ 'a.txt': 'raw' });
    expect([project.git('show', 'HEAD:a.txt'), project.git('status', '--porcelain'), subjects(project).length]).toEqual(
      ['fixed', '', 2],
    );
  });

  test('a hook that rewrites a file every time does not cause a commit on every Stop', async () => {
    const { project, session } = setUp();
    hook(project, 'echo again >>a.txt');
    await session.turn({ 'a.txt': 'a' });
    await session.stop();
    await session.turn({});
    expect(subjects(project)).toHaveLength(2);
  });

  test('hooks under core.hooksPath run for both commits', async () => {
    const { project, session } = setUp({ files: { '.husky/commit-msg': '#!/bin/sh\necho "Checked: yes" >>"$1"\n' } });
    project.git('config', 'core.hooksPath', '.husky');
    project.write({ 'a.txt': 'mine' });
    await session.turn({ 'a.txt': 'a' });
    expect(project.git('log', '--format=%B').match(/Checked: yes/g)).toHaveLength(2);
    expect([changedIn(project), changedIn(project, 'HEAD~'), project.git('status', '--porcelain')]).toEqual([
      ['a.txt'],
      ['a.txt'],
      '',
    ]);
  });

  test('earlier changes that a hook refuses on their own go in with the work that mends them', async () => {
    const { project, session } = setUp();
    hook(project, '! git show :a.txt | grep broken').write({ 'a.txt': 'broken' });
    await session.turn({ 'a.txt': 'mended' });
    expect(subjects(project)).toEqual(['chore: with earlier changes: add a.txt', 'First commit']);
    project.git('gc', '-q', '--prune=now');
    project.belay('undo');
    expect(project.read('a.txt')).toBe('broken');
  });

  test("a hook that hides unstaged changes and then hangs does not cost the files the agent's work", async () => {
    const { project, session } = setUp({ config: 'commit.timeout_seconds = 1' });
    hook(project, 'git checkout -- a.txt; sleep 600').write({ 'a.txt': 'person\n' });
    expect((await session.turn({ 'a.txt': 'person\nagent\n' })).person).toContain('took more than 1 second');
    expect(project.read('a.txt')).toBe('person\nagent\n');
  });

  test('a hook that adds everything cannot carry a held file in', async () => {
    const { project, session } = setUp();
    await expectSnapshot(hook(project, 'git add -A').write({ '.env': 'A=1' }), session, 'a commit hook adds .env');
  });

  test('commits are signed, and a signer that would prompt is told not to', async () => {
    const { box, project, session } = setUp();
    const signs =
      'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; printf -- "-----BEGIN PGP SIGNATURE-----\\nx\\n-----END PGP SIGNATURE-----\\n"';
    box.write({ gpg: `#!/bin/sh\n${signs}\n` });
    project.git('config', 'commit.gpgsign', 'true');
    project.git('config', 'gpg.program', box.path('gpg'));
    await session.turn({ 'a.txt': 'a' });
    expect(project.git('cat-file', 'commit', 'HEAD')).toContain('gpgsig');

    box.write({ gpg: '#!/bin/sh\ncase "$*" in *"--pinentry-mode error"*) exit 2 ;; esac\nsleep 600\n' });
    await expectSnapshot(project, session, 'signing failed');
  });
});
