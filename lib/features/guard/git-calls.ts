import { understand } from '../../core/shell/model.ts';
import { isAmong } from '../../core/shell/options.ts';
import { gitCallOf, type GitCall } from '../../core/shell/programs/git.ts';
import type { Command } from '../../core/shell/types.ts';
import { shellWord } from '../../core/text/shape.ts';
import { firstFinding, type Finding, type Scene } from '../../core/verdict/rule.ts';
import { machineOf } from './machine.ts';
import { aliasOf } from './repository.ts';

export type ResolvedGitCall = GitCall & Pick<Command, 'elsewhere' | 'wrappers' | 'stdin'>;

/** An alias cannot hide one of git's own commands, so for these git need not be asked. */
const BUILT_IN =
  'add am apply archive bisect blame branch bundle cat-file check-attr check-ignore checkout checkout-index cherry ' +
  'cherry-pick clean clone commit commit-tree config count-objects describe diff diff-files diff-index diff-tree fetch ' +
  'for-each-ref format-patch fsck gc grep hash-object help init lfs log ls-files ls-remote ls-tree merge merge-base ' +
  'merge-tree mv name-rev notes pull push range-diff read-tree rebase reflog remote reset restore rev-list rev-parse ' +
  'revert rm shortlog show show-ref sparse-checkout stash status submodule switch symbolic-ref tag update-index ' +
  'update-ref var version worktree write-tree';

/** The git commands of a call, in order, with the user's aliases resolved. */
export function gitCalls({ commands, facts, scratch }: Scene): ResolvedGitCall[] {
  return commands.flatMap((command): ResolvedGitCall | ResolvedGitCall[] => {
    const git = gitCallOf(command);
    if (!git) return [];
    const mayBeAlias =
      !isAmong(git.subcommand, BUILT_IN) && /^[a-z][\w-]*$/i.test(git.subcommand) && !command.elsewhere;
    const given = git.settings.find((setting) => setting.startsWith(`alias.${git.subcommand}=`));
    const alias = mayBeAlias && (given?.replace(/^.*?=/, '').split(' ') ?? aliasOf(facts, git.cwd, git.subcommand));
    if (alias && alias[0]?.startsWith('!')) {
      // git hands such an alias to a shell, with the arguments after it.
      const line = [alias.join(' ').slice(1), ...git.args.map(shellWord)].join(' ');
      return understand(line, git.cwd, machineOf(facts, scratch)).commands.flatMap((inner) => {
        const call = gitCallOf(inner);
        return call ? { ...inner, ...call } : [];
      });
    }
    const meant = alias && gitCallOf({ ...command, cwd: git.cwd, args: [...alias, ...git.args] });
    return { ...command, ...(meant || git) };
  });
}

/** A rule's check, from a judge for each subcommand. It covers the repositories on this machine. */
export function judgeGit(
  judges: Record<string, (git: ResolvedGitCall, scene: Scene) => Finding | string | false | undefined>,
) {
  return (scene: Scene) =>
    firstFinding(
      gitCalls(scene),
      (git) => !git.elsewhere && Object.hasOwn(judges, git.subcommand) && judges[git.subcommand]?.(git, scene),
    );
}
