import { describe, expect, test } from 'vitest';
import { changedIn, filesIn, reachable, setUp, snapshots } from '../../support/repo.ts';
import { BOTH_WAYS } from '../../support/sandbox.ts';
import { githubToken, noise, privateKey } from '../../support/secrets.ts';

const LIMIT = 'commit.max_file_mb = 0.01';
const LARGE = 'x'.repeat(20_000);

describe.each(BOTH_WAYS)('$way', ({ warm }) => {
  test('commits the rest, says once what was held and how to let it through, and never prints the secret', async () => {
    const { box, project, session } = setUp({ warm, config: LIMIT });
    const held = {
      '.env': 'A=1',
      'deploy.pem': privateKey(),
      'src/api.ts': `\nconst token = '${githubToken()}';`,
      'large.bin': LARGE,
      'web/node_modules/a/index.js': '',
      'env/pyvenv.cfg': '',
      'env/bin/activate': '',
      'data/raw/people.csv': 'name',
    };
    const { person, block, stdout } = await session.turn({ ...held, '.env.example': 'A=', 'ok.txt': 'ok' });
    expect(changedIn(project)).toEqual(['.env.example', 'ok.txt']);
    for (const name of [
      '.env',
      'deploy.pem',
      'src/api.ts',
      'large.bin',
      'web/node_modules/',
      'env/',
      'data/raw/people.csv',
      '[commit] allow',
    ]) {
      expect(person).toContain(name);
    }
    expect(block).toContain('src/api.ts: a secret at line 2');
    expect(stdout + JSON.stringify(box.journal())).not.toContain(githubToken());
    expect(project.run('git', ['cat-file', '-e', project.git('hash-object', 'large.bin')]).status).not.toBe(0);
    expect(await session.stop({ stop_hook_active: true })).toMatchObject({ person: undefined, block: undefined });
    expect(project.belay('status').stdout).toContain('large.bin');
  });
});

test('a staged secret stays staged, and reaches no commit or snapshot', async () => {
  const { project, session } = setUp();
  project.write({ '.env': 'A=1', 'was.txt': githubToken() }).git('add', '-A');
  const blobs = ['.env', 'was.txt'].map((name) => project.git('rev-parse', `:${name}`));
  project.write({ 'was.txt': 'clean now' });
  await session.turn({ 'a.txt': 'a' });
  project.git('switch', '-q', '--detach');
  await session.turn({ 'b.txt': 'b' });
  expect(filesIn(project, snapshots(project)[0])).toContain('b.txt');
  expect(reachable(project).filter((id) => blobs.includes(id))).toEqual([]);
  expect(['.env', 'was.txt'].map((name) => project.git('rev-parse', `:${name}`))).toEqual(blobs);
});

test('only a newly added secret holds a file: not one that was there, or moved', async () => {
  const { project, session } = setUp({
    files: { 'a.txt': `${githubToken()}\n`, 'old.txt': githubToken(1), 'b.txt': 'b\n' },
  });
  await session.working();
  project.git('mv', 'old.txt', 'new.txt');
  project.write({ 'a.txt': `${githubToken()}\nmore\n`, 'b.txt': `b\n${githubToken(2)}` });
  await session.stop();
  expect(changedIn(project)).toEqual(['a.txt', 'new.txt', 'old.txt']);
  expect(project.git('status', '--porcelain')).toBe(' M b.txt');
});

test('what is scanned is what would be committed, even if the file changes on the way', async () => {
  const { project, session } = setUp({ files: { '.gitattributes': 'a.txt filter=late -diff\n' } });
  project.git('config', 'filter.late.clean', `cat; echo ' ${githubToken()}'`);
  await session.turn({ 'a.txt': 'harmless', 'b.txt': 'b' });
  expect(changedIn(project)).toEqual(['b.txt']);
});

test('commit.allow, LFS and git add each let a file through', async () => {
  const { project, session } = setUp({
    config: `${LIMIT}\ncommit.allow = [".env", "fixtures"]`,
    files: { '.gitattributes': '*.psd filter=lfs\n' },
  });
  await session.turn({ 'art.psd': LARGE, 'data/raw/a.csv': 'a', '.env': 'A=1', 'fixtures/key': githubToken() });
  expect(changedIn(project)).toEqual(['.env', 'fixtures/key']);
  await session.working();
  project.git('config', 'filter.lfs.clean', 'wc -c');
  project.git('add', 'data/raw/a.csv');
  await session.stop();
  expect(filesIn(project)).toEqual(expect.arrayContaining(['art.psd', 'data/raw/a.csv']));
});

test('new data is held however the configuration spells its read-only folder', async () => {
  const { project, session } = setUp({ config: 'guard.readonly = ["~/project/waves"]' });
  await session.turn({ 'waves/one.csv': 'id', 'a.txt': 'a' });
  expect(changedIn(project)).toEqual(['a.txt']);
});

test('an embedded repository is held, even if staged; a dirty submodule is reported; our own worktree is neither', async () => {
  const { box, project, session } = setUp();
  project.git(
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    '-q',
    box.project('library', { optIn: false }).dir,
    'sub',
  );
  project.commit('Add the submodule');
  await session.working();
  box.project('project/empty', { optIn: false, files: null }).write({ a: 'a' });
  box.project('project/staged', { optIn: false });
  project.git('add', 'staged');
  project.git('worktree', 'add', '-q', '.claude/worktrees/side');
  project.write({ 'sub/README.md': 'dirty', 'a.txt': 'a' });
  const { person } = await session.stop();
  expect(changedIn(project)).toEqual(['a.txt']);
  expect(person).toMatch(/staged, empty\/: a repository of its own[^]*sub: a submodule with uncommitted changes/);
  expect(person).not.toContain('worktrees');
});

test('the agent hears at Stop of a value from .env that it wrote, and of a secret that it committed itself', async () => {
  const { project, session } = setUp({ files: { '.gitignore': '.env' } });
  project.write({ '.env': `DB_PASSWORD=${noise(16)}` });
  await session.working();
  project.commit('By the agent', { 'committed.txt': githubToken() });
  project.write({ 'copied.txt': noise(16) });
  const { block } = await session.stop();
  expect(block).toMatch(/copied.txt: .*the value of DB_PASSWORD from .env[^]*committed.txt: .*not belay's/);
  expect(project.git('status', '--porcelain')).toBe('?? copied.txt');
});
