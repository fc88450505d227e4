// A throwaway HOME with the built program installed in it. Nothing is inherited but a PATH of known tools.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { placesOfClient } from '../../lib/core/host/places.ts';
import { readJournal } from '../../lib/core/journal/journal.ts';
import { findOnPath } from '../../lib/core/system/paths.ts';
import { signalGroup } from '../../lib/core/system/process-id.ts';
import { createSystem } from '../../lib/core/system/system.ts';
import { waitUntil } from '../../lib/core/system/waiting.ts';
import { Session } from './session.ts';

export const ROOT = join(import.meta.dirname, '..', '..');
export const TOOLS = join(ROOT, '.tools', 'bin');
export const BARE_PATH = [dirname(findOnPath('git', process.env)), '/usr/bin', '/bin'].join(':');
export const hasTool = (name) => existsSync(join(TOOLS, name));

class Folder {
  constructor(dir, env) {
    this.dir = dir;
    this.env = env;
  }

  path(...names) {
    return join(this.dir, ...names);
  }

  /** Takes contents by path. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  has(name) {
    return existsSync(this.path(name));
  }

  run(file, args, { env, ...options } = {}) {
    return spawnSync(file, args, {
      cwd: this.dir,
      env: { ...this.env, ...env },
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      ...options,
    });
  }

  belay(...args) {
    return this.run(join(this.env.HOME, '.local/bin/belay'), args);
  }

  json(...args) {
    const [command, ...rest] = args;
    return JSON.parse(this.belay(command, '--json', ...rest).stdout);
  }

  check(result) {
    if (result.status !== 0) throw new Error(`exit ${result.status}: ${result.stdout}${result.stderr}`);
    return result;
  }
}

export class Sandbox extends Folder {
  #started = [];

  constructor(homeName, warm) {
    const top = realpathSync(mkdtempSync(join(tmpdir(), 'belay-test-')));
    const home = join(top, homeName);
    super(home, {
      HOME: home,
      CLAUDE_CODE_TMPDIR: join(top, 'tmp'),
      PATH: [TOOLS, join(ROOT, 'node_modules/.bin'), dirname(process.execPath), BARE_PATH].join(':'),
    });
    this.top = top;
    this.warm = warm;
    const system = createSystem(this.env);
    this.places = { ...system.places, ...placesOfClient(system, system.client) };
    this.write({ '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n' });
  }

  install() {
    this.check(this.run(process.execPath, [join(ROOT, 'dist/start.cjs'), 'install']));
    return this;
  }

  /** A repository with one commit of `files`, opted in with `config` approved. */
  project(name = 'project', { files = { 'README.md': '# Project\n' }, config = '', optIn = true, initArgs = [] } = {}) {
    const project = new Project(this, this.path(name));
    mkdirSync(project.dir, { recursive: true });
    project.git('init', '-q', ...initArgs);
    if (optIn) project.configure(config);
    if (files) project.commit('First commit', files);
    return project;
  }

  /** An existing folder, such as a worktree, with a project's methods. */
  at(dir) {
    return new Project(this, dir);
  }

  personal(toml) {
    return this.write({ '.claude/belay.toml': toml });
  }

  journal(stream = 'events') {
    return [...readJournal(this.places, stream)];
  }

  notes(kind) {
    return this.journal().flatMap((entry) => entry.notes.filter((note) => note.kind === kind));
  }

  /** Starts a process that is ended with the sandbox. */
  start(file, args, { env, ...options } = {}) {
    const child = spawn(file, args, { stdio: 'ignore', detached: true, env: { ...this.env, ...env }, ...options });
    this.#started.push(child);
    return child;
  }

  /** The pid and command line of each running process of this sandbox's copy of belay. */
  processes() {
    return this.run('ps', ['-axww', '-o', 'pid=,args='], { cwd: '/' })
      .stdout.split('\n')
      .filter((line) => line.includes(this.places.program));
  }

  async remove() {
    for (const child of this.#started.filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null)) {
      process.kill(-child.pid, 'SIGKILL');
    }
    // A hook may still be at what it put off until after its reply, and a worker takes a moment to notice.
    await waitUntil(() => {
      const running = this.processes();
      for (const line of running.filter((each) => each.endsWith('--worker')))
        signalGroup(Number.parseInt(line, 10), 'SIGKILL');
      return running.length === 0;
    }, 5000);
    for (const line of this.processes()) signalGroup(Number.parseInt(line, 10), 'SIGKILL');
    spawnSync('chmod', ['-R', 'u+w', this.top]);
    rmSync(this.top, { recursive: true, force: true, maxRetries: 10 });
  }
}

class Project extends Folder {
  constructor(box, dir) {
    super(dir, box.env);
    this.box = box;
  }

  git(...args) {
    return execFileSync('git', args, {
      cwd: this.dir,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
    }).trimEnd();
  }

  commit(message, files = {}) {
    this.write(files).git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }

  configure(toml) {
    this.check(this.write({ '.claude/belay.toml': toml }).belay('trust'));
    return this;
  }

  session({ id = randomUUID(), env } = {}) {
    return new Session(this, id, env);
  }
}
