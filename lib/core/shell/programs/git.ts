import { isAmong, Options } from '../options.ts';
import { absolute } from '../paths.ts';
import type { Command, Machine } from '../types.ts';

export interface GitCall {
  subcommand: string;
  args: string[];
  /** After `-C`. */
  cwd: string;
  /** From `-c`, as `key=value`. */
  settings: string[];
  env: Command['env'];
  /** It is pointed at a git folder, which need not be that of `cwd`. */
  redirected: boolean;
}

/** An alias cannot hide one of git's own commands, so for these git need not be asked. */
const BUILT_IN =
  'add am apply archive bisect blame branch bundle cat-file check-attr check-ignore checkout checkout-index cherry ' +
  'cherry-pick clean clone commit commit-tree config count-objects describe diff diff-files diff-index diff-tree fetch ' +
  'for-each-ref format-patch fsck gc grep hash-object help init lfs log ls-files ls-remote ls-tree merge merge-base ' +
  'merge-tree mv name-rev notes prune pull push range-diff read-tree rebase reflog remote reset restore rev-list rev-parse ' +
  'revert rm shortlog show show-ref sparse-checkout stash status submodule switch symbolic-ref tag update-index ' +
  'update-ref var version worktree write-tree';

export function gitCallOf({ program, args, cwd, env }: Command): GitCall | undefined {
  if (program !== 'git') return undefined;
  const options = new Options(args, { valued: 'C c git-dir work-tree namespace config-env', inOrder: true });
  const [subcommand, ...rest] = options.operands;
  if (!subcommand || options.has('help version') || isAmong(rest[0] ?? '', '--help -h')) return undefined;
  const folders = [...options.values('C'), ...options.values('work-tree')];
  const folder = folders.reduce((from, to) => absolute(to, from), cwd);
  const redirected = options.has('git-dir') || Boolean(env.GIT_DIR || env.GIT_WORK_TREE);
  return { subcommand, args: rest, cwd: folder, settings: options.values('c config-env'), env, redirected };
}

/** The command that runs in place of an alias. */
export function behindAlias(command: Command, machine: Machine): string[] | undefined {
  const git = gitCallOf(command);
  if (!git || isAmong(git.subcommand, BUILT_IN) || !/^[a-z][\w-]*$/i.test(git.subcommand)) return undefined;
  const { subcommand, args, cwd, settings } = git;
  const given = settings.findLast((setting) => setting.startsWith(`alias.${subcommand}=`));
  const alias = given?.replace(/^.*?=/, '').split(' ') ?? (!command.elsewhere && machine.gitAlias(cwd, subcommand));
  if (!alias) return undefined;
  if (!alias[0]?.startsWith('!')) return ['git', ...command.args.slice(0, -args.length - 1), ...alias, ...args];
  // git hands such an alias to a shell at the top of the worktree, with the arguments after it.
  const top = (cwd.startsWith('/') && machine.repoRoot(cwd)) || cwd;
  return ['env', '-C', top, 'sh', '-c', `${alias.join(' ').slice(1)} "$@"`, 'git', ...args];
}

/** The branches that it deletes whether or not they are merged. */
export function branchesForcedOut({ subcommand, args }: GitCall): string[] {
  const options = new Options(args, { valued: 'u m' });
  if (subcommand === 'update-ref')
    return options.has('d') ? (/^refs\/heads\/(.+)/.exec(options.operands[0] ?? '')?.slice(1) ?? []) : [];
  const isForced = options.has('D') || (options.has('d delete~') && options.has('f force~'));
  return subcommand === 'branch' && isForced && !options.has('r remotes~') ? options.operands : [];
}

/** The folder of the worktree that it adds or removes. */
export function worktreeNamed({ subcommand, args, cwd }: GitCall, verb: 'add' | 'remove'): string | undefined {
  const [given, folder] = subcommand === 'worktree' ? new Options(args, { valued: 'b B reason' }).operands : [];
  return given === verb && folder ? absolute(folder, cwd) : undefined;
}
