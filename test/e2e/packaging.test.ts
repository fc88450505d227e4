import { cpSync, existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { changedIn } from '../support/repo.ts';
import { BARE_PATH, ROOT, sandbox } from '../support/sandbox.ts';

const npmSetting = (name) => execFileSync('npm', ['config', 'get', name], { encoding: 'utf8' }).trim();

/** A HOME with a space in it, and a fresh repository of the source. npm keeps its own cache and settings. */
function stranger() {
  const box = sandbox({ install: false, homeName: 'my home' });
  const source = box.project('source', { optIn: false, files: null });
  const files = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], { cwd: ROOT, encoding: 'utf8' });
  for (const file of files.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), source.path(file));
  }
  source.commit('The source');
  const network = Object.entries(process.env).filter(([name]) => /^(NODE_EXTRA_CA_CERTS|\w+_proxy)$/i.test(name));
  const env = {
    ...Object.fromEntries(network),
    PATH: `${dirname(process.execPath)}:${BARE_PATH}`,
    npm_config_userconfig: npmSetting('userconfig'),
    npm_config_registry: npmSetting('registry'),
    npm_config_cache: npmSetting('cache'),
    npm_config_prefix: box.path('global'),
    npm_config_prefer_offline: 'true',
  };
  const run = (folder, file, ...args) => folder.run(file, args, { env });
  return {
    box,
    source,
    run,
    project: box.project('my shop', { optIn: false }),
    url: `git+${pathToFileURL(source.dir).href}`,
  };
}

async function expectMainJob({ box, source, project }) {
  for (const folder of [source.dir, box.path('global')]) rmSync(folder, { recursive: true, force: true });
  project.check(project.belay('init'));
  const session = project.session();
  expect((await session.start()).agent).toContain('Briefing from belay');
  expect((await session.check('Bash', { command: 'git reset --hard' })).status).toBe(2);
  await session.prompt();
  await session.write('a.ts', 'const  a=1');
  await session.stop();
  expect([changedIn(project), project.git('show', 'HEAD:a.ts')]).toEqual([['a.ts'], 'const a = 1;']);
  expect(box.read('.claude/hooks/belay/NOTICES.txt')).toMatch(/^execa [\d.]+ \(MIT\)$/m);
}

describe('installs, and runs once its source is deleted', { timeout: 300_000 }, () => {
  test('./install.sh from a clone, twice', async () => {
    const context = stranger();
    const { box, source, project, run } = context;
    expect(run(box, source.path('install.sh'), 'no such folder').status).toBe(2);
    expect(box.check(run(box, source.path('install.sh'), 'my shop')).stdout).toMatch(
      /Opted in: ~\/my shop[^]*belay is working/,
    );
    const settings = box.read('.claude/settings.json');
    expect(box.check(run(box, source.path('install.sh'), project.dir)).stdout).toContain('up to date');
    expect(box.read('.claude/settings.json')).toBe(settings);
    await expectMainJob(context);
  });

  test('npm pack, npm install --global, belay install', async () => {
    const context = stranger();
    const { box, source, run } = context;
    const tarball = box
      .check(run(source, 'npm', 'pack', '--silent'))
      .stdout.trim()
      .split('\n')
      .at(-1);
    box.check(run(box, 'npm', 'install', '--global', source.path(tarball)));
    box.check(run(box, box.path('global/bin/belay'), 'install'));
    await expectMainJob(context);
  });

  test('npx git+URL install', async () => {
    const context = stranger();
    const { box, url, run } = context;
    const program = box.check(run(box, 'npx', '--yes', '--package', url, '-c', 'command -v belay')).stdout;
    box.check(run(box, 'npx', '--yes', url, 'install'));
    rmSync(program.slice(0, program.indexOf('/node_modules/')), { recursive: true });
    await expectMainJob(context);
  });

  test('npm install --global git+URL fails loudly, and works as it then advises', async () => {
    const context = stranger();
    const { box, url, run } = context;
    expect(run(box, 'npm', 'install', '--global', url)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--install-links'),
    });
    box.check(run(box, 'npm', 'install', '--global', '--install-links', url));
    box.check(run(box, box.path('global/bin/belay'), 'install'));
    await expectMainJob(context);
  });
});
