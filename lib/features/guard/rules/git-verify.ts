import { isAmong, Options } from '../../../core/shell/options.ts';
import type { FileEffect } from '../../../core/shell/types.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { gitCalls, type ResolvedGitCall } from '../git-calls.ts';
import { isThrowaway } from '../stakes/throwaway.ts';

const RUNS_HOOKS = 'commit push merge pull rebase am cherry-pick revert';
const COMMIT_VALUED = 'm message F file C c t template author date reuse-message reedit-message fixup squash trailer';
const HOOKS_PATH = /^'?core\.hookspath\b/i;
/** Values of core.hooksPath that lead to no hooks. */
const NO_HOOKS = /^$|^\/dev\/null$|^\/tmp|none|no-?hooks|nonexistent/;
/** The switches of husky, pre-commit, lefthook, overcommit and simple-git-hooks. */
const SKIPPING =
  /^(HUSKY=0|LEFTHOOK=(0|false)|(SKIP|LEFTHOOK_EXCLUDE|HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=.+)$/;

export const noVerify: Rule = {
  id: 'git/no-verify',
  summary: "--no-verify and other ways around the repository's git hooks",
  instead: 'Fix what the hook reports.',
  check: (scene) => {
    const finding = bypass(scene);
    const isAllowed = () => scene.facts.ask('ALLOW_NO_VERIFY is 1', ({ env }) => env.ALLOW_NO_VERIFY === '1');
    return finding && !isAllowed() ? { reason: `${finding.reason} would skip the repository's git hooks.` } : undefined;
  },
};

function bypass(scene: Scene) {
  return (
    firstFinding(gitCalls(scene), (git) => {
      const way = git.subcommand === 'config' ? hooksPathOff(git) : skipsHooks(git);
      return way && !git.elsewhere && !isThrowaway(scene, git, 'history') && way;
    }) ??
    firstFinding(scene.changes, (change) => disablesHook(change) && 'Disabling a file in .git/hooks') ??
    firstFinding(
      scene.commands,
      ({ program, args }) =>
        isAmong(program, 'pre-commit lefthook husky') && args[0] === 'uninstall' && `${program} uninstall`,
    )
  );
}

function skipsHooks({ subcommand, args, settings, env }: ResolvedGitCall): string | undefined {
  if (!isAmong(subcommand, RUNS_HOOKS)) return undefined;
  const isCommit = subcommand === 'commit';
  const options = new Options(args, { valued: isCommit ? COMMIT_VALUED : 'm o', attached: 'u S' });
  if (options.has('dry-run') || (subcommand === 'push' && options.has('n'))) return undefined;
  if (options.has('no-verify~') || (isAmong(subcommand, 'commit am') && options.has('n'))) return '--no-verify';
  const fromEnv = Object.entries(env).flatMap(([name, value]) => (name.startsWith('GIT_CONFIG_') ? value : []));
  if ([...settings, ...fromEnv].some((setting) => HOOKS_PATH.test(setting))) return 'Overriding core.hooksPath';
  const skipping = Object.keys(env).find((name) => SKIPPING.test(`${name}=${env[name]}`));
  return skipping && `Setting ${skipping}`;
}

/** Pointing it at a folder of hooks is how they are installed, so only nowhere counts. */
function hooksPathOff({ args }: ResolvedGitCall): string | false {
  const at = args.findIndex((arg) => HOOKS_PATH.test(arg));
  const isUnset = args.some((arg) => /^(--)?unset/.test(arg));
  const value = args[at + 1];
  return at >= 0 && (isUnset || (value !== undefined && NO_HOOKS.test(value))) && 'Changing core.hooksPath';
}

function disablesHook({ kind, named, by }: FileEffect): boolean {
  if (!/\/\.git\/hooks(\/[^.]*)?$/.test(named) || by?.program === 'ln') return false;
  return (
    kind === 'delete' ||
    kind === 'move' ||
    (by?.program === 'chmod' && by.args.some((arg) => /^([ugoa]*-x|0?[046]{3})$/.test(arg)))
  );
}
