import { join, resolve } from 'node:path';
import type { Git } from '../../../core/git/git.ts';
import { isExecutable } from '../../../core/system/paths.ts';
import { programFile } from '../../../core/system/program.ts';
import type { Env } from '../../../core/system/system.ts';

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];
const KEYS = '^(commit\\.gpgsign|core\\.hookspath|gpg\\.(openpgp\\.)?program|hook\\..*\\.event)$';

/** What the repository asks of a commit. */
export interface CommitPolicy {
  hooks: boolean;
  /** A pre-commit hook may take unstaged changes out of the files while it runs. */
  mayStash: boolean;
  signs: boolean;
  /** Options and variables with which signing fails rather than asks for a passphrase. */
  unprompted: { args: string[]; env: Env };
}

const policies = new WeakMap<Git, Promise<CommitPolicy>>();

/** Read once for each `git`, which lasts for one event. */
export function commitPolicy(git: Git): Promise<CommitPolicy> {
  const policy = policies.get(git) ?? readPolicy(git);
  policies.set(git, policy);
  return policy;
}

/** For after commands that may have installed hooks. */
export function forgetPolicy(git: Git): void {
  policies.delete(git);
}

async function readPolicy(git: Git): Promise<CommitPolicy> {
  const ask = (...args: string[]) => git.maybe(args, { hooks: true });
  // A key without a value means true.
  const pairs = ((await ask('config', '-z', '--get-regexp', KEYS)) ?? '').split('\0').map((pair) => pair.split('\n'));
  const config = new Map(pairs.map(([key = '', value = 'true']) => [key, value]));
  // A path setting has forms that only git knows.
  const hooksPath = config.has('core.hookspath') && (await ask('rev-parse', '--git-path', 'hooks'));
  const folder = hooksPath ? resolve(git.repo.root, hooksPath) : join(git.repo.commonDir, 'hooks');
  const signerKey = ['gpg.openpgp.program', 'gpg.program'].find((key) => config.has(key));
  const signer = signerKey && (await ask('config', '--type=path', '--get', signerKey));
  const has = (name: string) => isExecutable(join(folder, name)) || pairs.some(([, value]) => value === name);
  return {
    hooks: COMMIT_HOOKS.some(has),
    mayStash: has('pre-commit'),
    signs: !/^(false|no|off|0|)$/i.test(config.get('commit.gpgsign') ?? ''),
    unprompted: {
      args: ['-c', `gpg.openpgp.program=${programFile('gpg-unprompted.sh')}`],
      env: {
        BELAY_GPG: signer || 'gpg',
        SSH_ASKPASS_REQUIRE: 'never',
        GPG_TTY: undefined,
      },
    },
  };
}
