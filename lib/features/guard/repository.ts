// Questions for git. Most verdicts need none of them, so git is started only here, and without execa.
import { dirname, join } from 'node:path';
import { isAutoCommit } from '../../core/git/auto-commit.ts';
import { gitEnv } from '../../core/git/environment.ts';
import { repoAround } from '../../core/git/locate.ts';
import { splitPattern } from '../../core/shell/paths.ts';
import { UNKNOWN } from '../../core/shell/types.ts';
import { debugChild } from '../../core/system/debug.ts';
import { ifReadable } from '../../core/system/entries.ts';
import { Problem } from '../../core/system/errors.ts';
import { readStored } from '../../core/system/files.ts';
import type { Env, System } from '../../core/system/system.ts';
import { oneLine } from '../../core/text/shape.ts';
import { MEGABYTE, SECOND } from '../../core/text/units.ts';
import type { Facts } from '../../core/verdict/facts.ts';

const DEADLINE = 5 * SECOND;

export function repoRootOf(facts: Facts, folder: string): string | null {
  return facts.ask(`repository around ${folder}`, () => ifReadable(folder, () => repoAround(folder)?.root) ?? null);
}

export function branchAt(facts: Facts, folder: string): string | null {
  return facts.ask(`branch at ${folder}`, ({ env }) => {
    const repo = folder.startsWith('/') ? ifReadable(folder, () => repoAround(folder)) : undefined;
    const branch = repo && /^ref: refs\/heads\/(.+)/.exec(readStored(join(repo.gitDir, 'HEAD')) ?? '')?.[1];
    // That is all a repository with reftables keeps in HEAD.
    return (repo && branch === '.invalid' ? git(repo.root, env, 'branch', '--show-current') : branch) || null;
  });
}

/** For use inside a question. */
export function isTracked({ env }: System, path: string, { unchanged = false } = {}): boolean {
  const root = repoAround(dirname(path))?.root;
  const lists = (...options: string[]) =>
    Boolean(root && git(root, env, '--literal-pathspecs', 'ls-files', ...options, '--', path));
  return lists() && !(unchanged && lists('--modified'));
}

/** Whether git ignores the path and tracks nothing in it. Null outside a repository. */
export function isIgnored(facts: Facts, path: string, asFolder = false): boolean | null {
  const root = rootAbove(facts, path);
  if (!root) return null;
  const name = `./${path.slice(root.length + 1).replaceAll(UNKNOWN, '*')}${asFolder ? '/' : ''}`;
  return facts.ask(`git ignores ${path}`, ({ env }) => git(root, env, 'check-ignore', '--', name) !== '');
}

export function isRef(facts: Facts, folder: string, name: string): boolean {
  const root = folder.startsWith('/') && repoRootOf(facts, folder);
  if (!root) return false;
  const refs = ['heads', 'tags', 'remotes', 'remotes/*'].map((kind) => `refs/${kind}/${name}`);
  return facts.ask(`${name} is a ref in ${root}`, ({ env }) =>
    git(root, env, 'for-each-ref', '--format=%(refname)', ...refs)
      .split('\n')
      .some((ref) => ref.endsWith(`/${name}`)),
  );
}

/** Where its remotes are. An address on a server is cut to its scheme or host, since it may hold a password. */
export function remotesAt(facts: Facts, folder: string): string[] {
  const root = repoRootOf(facts, folder);
  if (!root) return [];
  return facts.ask(`remotes of ${root}`, ({ env }) =>
    [...git(root, env, 'remote', '-v').matchAll(/\t(.+) \(push\)/g)].map(([, address = '']) =>
      address.replace(/:.*/, ':'),
    ),
  );
}

/** The words that a git alias stands for. */
export function aliasOf(facts: Facts, folder: string, name: string): string[] | null {
  const root = (folder.startsWith('/') && repoRootOf(facts, folder)) || '/';
  return facts.ask(`git alias ${name} in ${root}`, ({ env }) => {
    const alias = git(root, env, 'config', '--get', `alias.${name}`);
    return alias ? alias.split(/\s+/) : null;
  });
}

/** How a file may have reached a database: it is pushed, or with no remote, in a commit that is not belay's. */
export function howShared(facts: Facts, path: string): 'pushed' | 'committed' | null {
  const root = rootAbove(facts, path);
  if (!root) return null;
  return facts.ask(`how ${path} is shared`, ({ env }) => {
    const log = (...options: string[]) => git(root, env, 'log', '--no-show-signature', ...options, '--', path);
    if (git(root, env, 'remote')) return log('--remotes', '-1', '--format=%H') ? 'pushed' : null;
    const messages = log('--branches', '-z', '--format=%H%n%B').split('\0').filter(Boolean);
    return messages.every(isAutoCommit) ? null : 'committed';
  });
}

function rootAbove(facts: Facts, path: string): string | null {
  const [folder, rest] = splitPattern(path);
  return folder ? repoRootOf(facts, rest ? folder : dirname(folder)) : null;
}

function git(cwd: string, env: Env, ...args: string[]): string {
  return runGit(cwd, env, args).trim();
}

/** Exit 1 is git's "no". Anything else that is not success leaves the question open, and so is a fault. */
export function runGit(cwd: string, env: Env, args: string[]): string {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const limits = { timeout: DEADLINE, killSignal: 'SIGKILL', maxBuffer: 16 * MEGABYTE } as const;
  const finished = debugChild('git', args);
  const { status, stdout, stderr, error } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd,
    env: { ...gitEnv(env), LC_ALL: 'C' },
    encoding: 'utf8',
    ...limits,
  });
  finished(status);
  if (status === 0 || status === 1) return stdout;
  throw new Problem(`git ${args[0]} failed in ${cwd}: ${oneLine(error?.message ?? stderr)}`);
}
