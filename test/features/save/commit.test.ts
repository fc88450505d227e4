import { mkdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { waitUntil } from '../../../lib/core/system/waiting.ts';
import { changedIn, filesIn, head, reachable, setUp, snapshots, subjects } from '../../support/repo.ts';
import { BOTH_WAYS } from '../../support/sandbox.ts';

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('commits the turn in one line, with a subject that says what changed and a trailer', async () => {
    const { project, session } = setUp({ warm });
    expect(await session.turn({ 'src/cart.ts': 'a', 'README.md': 'b' })).toMatchObject({
      status: 0,
      person: expect.stringMatching(/^belay: Committed 2 files on main as \w{8}\.$/),
      stderr: '',
    });
    expect(subjects(project)[0]).toBe('chore: add src/cart.ts; update README.md');
    expect(project.git('log', '-1', '--format=%(trailers:key=Belay-Session,valueonly)')).toBe(session.id);
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test("the person's earlier changes get a labelled commit before the agent's", async () => {
    const { project, session } = setUp({ warm });
    project.write({ 'mine.txt': 'mine', 'both.txt': 'mine\n' });
    await session.turn({ 'both.txt': 'mine\nagent\n' });
    expect(subjects(project).slice(0, 2)).toEqual([
      'chore: update both.txt',
      "chore: before the agent's turn: add both.txt",
    ]);
    expect(project.git('show', 'HEAD~:both.txt')).toBe('mine');
  });

  test('a turn that changed nothing moves no branch, nor does a second Stop', async () => {
    const { project, session } = setUp({ warm });
    const before = head(project.write({ 'mine.txt': 'mine' }));
    await session.turn({});
    await session.stop();
    expect(head(project)).toBe(before);
    expect(project.git('status', '--porcelain')).toBe('?? mine.txt');
  });

  test('eight Stops at once all succeed and make one commit', async () => {
    const { box, project, session } = setUp({ warm });
    await session.working();
    project.write({ 'a.txt': 'a' });
    await session.rest();
    const results = await Promise.all(Array.from({ length: 8 }, () => session.stop()));
    expect(results.map(({ status }) => status)).toEqual(Array(8).fill(0));
    expect(results.flatMap(({ person }) => person ?? [])).toEqual([expect.stringContaining('Committed 1 file')]);
    expect(subjects(project)).toEqual(['chore: add a.txt', 'First commit']);
    expect(box.notes('fault')).toEqual([]);
  });
});

test('in a session whose start belay missed, only what its calls changed is its own', async () => {
  const { project, session } = setUp();
  project.write({ 'mine.txt': 'mine' });
  await session.write('a.txt', 'a');
  await session.stop();
  expect(subjects(project)).toEqual(['chore: add a.txt', 'First commit']);
});

test('works before the first commit', async () => {
  const { project, session } = setUp({ files: null });
  await session.turn({ 'a.txt': 'a' });
  expect(filesIn(project)).toEqual(['a.txt']);
  expect(changedIn(project)).toEqual(['a.txt']);
});

test('works from a subfolder, in a SHA-256 repository, with odd names', async () => {
  const { project, session } = setUp({ initArgs: ['--object-format=sha256'], files: { 'sub/keep': '' } });
  const names = ['-rf', 'a b', 'new\nline', '$(touch pwned)', ':(top)x', '*', 'é漢', '"q"', '\x1B[31mred'];
  session.cwd = project.path('sub');
  await session.working();
  project.write(Object.fromEntries(names.map((name) => [name, name])));
  writeFileSync(
    Buffer.concat([Buffer.from(project.path('latin')), Buffer.from(process.platform === 'linux' ? [0xe9] : [])]),
    'x',
  );
  await session.stop();
  expect(filesIn(project)).toEqual(expect.arrayContaining(names));
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.git('log', '-1', '--format=%B')).not.toContain('\x1B');
});

test('a folder that became a link, and a file that became a folder', async () => {
  const { project, session } = setUp({ files: { 'dir/a': 'a', 'other/a': 'b', file: 'f' } });
  await session.working();
  for (const name of ['dir', 'file']) rmSync(project.path(name), { recursive: true });
  symlinkSync('other', project.path('dir'));
  project.write({ 'file/inner': 'i' });
  await session.stop();
  expect(filesIn(project)).toEqual(['.claude/belay.toml', 'dir', 'file/inner', 'other/a']);
});

test('an edit of the same size within the same second is seen', async () => {
  const { project, session } = setUp();
  for (const content of ['1', '2', '3']) {
    await session.turn({ 'n.txt': content });
    expect(project.git('show', 'HEAD:n.txt')).toBe(content);
  }
});

test('files outside a sparse checkout stay, and clean filters apply', async () => {
  const { project, session } = setUp({ files: { 'in/a': 'a', 'out/b': 'b', '.gitattributes': '*.up filter=upper\n' } });
  project.git('config', 'filter.upper.clean', 'tr a-z A-Z');
  project.git('sparse-checkout', 'set', '--sparse-index', 'in', '.claude');
  await session.turn({ 'in/c.up': 'quiet' });
  expect(filesIn(project)).toContain('out/b');
  expect(project.git('show', 'HEAD:in/c.up')).toBe('QUIET');
});

test('a touched file is hashed once, not on every Stop', async () => {
  const { box, project, session } = setUp({ files: { 'a.up': 'a', '.gitattributes': '*.up filter=count\n' } });
  project.git('config', 'filter.count.clean', `echo >>'${box.path('hashed')}'; cat`);
  utimesSync(project.path('a.up'), 1e9, 1e9);
  for (let stops = 0; stops < 3; stops++) await session.stop();
  expect(box.read('hashed')).toBe('\n');
});

test('a large repository sees new files through the untracked cache', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 1200 }, (_, n) => [`d${n % 30}/${'long-name-'.repeat(18)}${n}`, '']),
  );
  const { project, session } = setUp({ files });
  for (const name of ['d1/new', 'd1/newer', 'd2/deep/new']) {
    await session.turn({ [name]: name });
    expect(changedIn(project)).toEqual([name]);
  }
});

test('belay save keeps a partly staged version on a ref first', () => {
  const { project } = setUp();
  project.write({ 'a.txt': 'staged' }).git('add', 'a.txt');
  const staged = project.git('rev-parse', ':a.txt');
  project.write({ 'a.txt': 'working' });
  project.belay('save');
  expect(project.git('show', 'HEAD:a.txt')).toBe('working');
  expect(reachable(project)).toContain(staged);
});

test('the stash is left alone, and what the agent stashed is not committed on another branch', async () => {
  const { project, session } = setUp();
  project.write({ 'README.md': 'my draft' });
  await session.working();
  project.git('stash');
  project.git('switch', '-q', '-c', 'fix');
  project.write({ 'fix.txt': 'fix' });
  await session.stop();
  expect(subjects(project)).toEqual(['chore: add fix.txt', 'First commit']);
  expect(project.git('show', 'stash:README.md')).toBe('my draft');
});

test('inherited GIT_DIR and GIT_INDEX_FILE do not redirect the commit', async () => {
  const { box, project } = setUp();
  const other = box.project('other', { optIn: false });
  const session = project.session({ env: { GIT_DIR: other.path('.git'), GIT_INDEX_FILE: other.path('.git/index') } });
  await session.turn({ 'a.txt': 'a' });
  expect(changedIn(project)).toEqual(['a.txt']);
  expect([subjects(other), other.git('status', '--porcelain')]).toEqual([['First commit'], '']);
});

test('the home folder is refused as a repository', async () => {
  const { box } = setUp();
  const home = box.at(box.dir);
  home.git('init', '-q');
  box.write({ '.ssh/config': 'x' }).personal('projects = ["~"]');
  expect((await home.session().stop()).person).toContain('home folder is never committed');
  expect(home.git('for-each-ref')).toBe('');
});

test('a project without git says so once', async () => {
  const { box } = setUp();
  mkdirSync(box.path('plain'));
  const session = box.at(box.path('plain')).configure('').session();
  expect((await session.turn({ a: 'a' })).person).toContain('not a git repository');
  expect((await session.turn({ b: 'b' })).person).toBeUndefined();
});

test('without git the checks still run', async () => {
  const { box } = setUp();
  mkdirSync(box.path('plain'));
  const session = box.at(box.path('plain')).configure('verify.run = ["false"]').session();
  await session.write('a.txt', 'a');
  expect((await session.stop()).block).toContain('`false` failed');
});

test('in snapshot mode, the one snapshot of a turn records how the checks went', async () => {
  const { project, session } = setUp({ config: 'commit.mode = "snapshot"\nverify.run = ["true"]' });
  await session.turn({ 'a.txt': 'a' });
  expect(snapshots(project).map((id) => project.git('show', '-s', id))).toEqual([
    expect.stringContaining('Belay-Verified: passed'),
  ]);
});

test('a write that fails, as on a full disk, is visible and damages nothing', async () => {
  const { box, project, session } = setUp();
  await session.working();
  const before = head(
    project.write({ 'big.bin': Buffer.from(Array.from({ length: 900_000 }, () => Math.random() * 256)) }),
  );
  // A limit on file size stands in for the disk.
  box.write({ 'bin/git': `#!/bin/sh\ntrap '' XFSZ\nulimit -f 200\nPATH='${box.env.PATH}' exec git "$@"\n` });
  session.env.PATH = `${box.path('bin')}:${box.env.PATH}`;
  const result = await session.stop();
  session.env.PATH = box.env.PATH;
  expect(result).toMatchObject({ status: 0, block: undefined, person: expect.stringContaining('save failed') });
  expect([head(project), project.git('status', '--porcelain'), project.has('.git/index.lock')]).toEqual([
    before,
    '?? big.bin',
    false,
  ]);
  await session.stop();
  expect(changedIn(project)).toEqual(['big.bin']);
});

test("the person's version of a file may have been collected by git, and undo then leaves that file alone", async () => {
  const { box, project, session } = setUp();
  project.write({ 'mine.txt': 'mine' });
  await session.working();
  // A look in the background would give git the file again.
  await waitUntil(() => box.processes().length === 0, 30_000);
  project.git('gc', '-q', '--prune=now');
  project.write({ 'a.txt': 'a', 'mine.txt': 'mine, extended' });
  await session.stop();
  expect(changedIn(project)).toEqual(['a.txt', 'mine.txt']);
  expect(project.json('undo').files).toEqual(['a.txt']);
});

test.each([
  ['mode = "snapshot"', 1],
  ['snapshot_on = ["ma*"]', 1],
  ['mode = "off"', 0],
])('%s quietly leaves branch and index alone', async (setting, expected) => {
  const { project, session } = setUp({ config: `[commit]\n${setting}` });
  expect((await session.turn({ 'a.txt': 'a' })).stdout).toBe('');
  await session.turn({});
  expect([subjects(project), project.git('status', '--porcelain')]).toEqual([['First commit'], '?? a.txt']);
  expect(snapshots(project).map((id) => project.git('show', `${id}:a.txt`))).toEqual(Array(expected).fill('a'));
});
