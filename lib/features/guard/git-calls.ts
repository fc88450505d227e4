import { gitCallOf, type GitCall } from '../../core/shell/programs/git.ts';
import type { Command } from '../../core/shell/types.ts';
import { firstFinding, type Finding, type Scene } from '../../core/verdict/rule.ts';
import { isThrowaway, type Part } from './stakes/throwaway.ts';

export type ResolvedGitCall = GitCall &
  Pick<Command, 'elsewhere' | 'wrappers' | 'stdin'> & { /** Its place among the call's commands. */ at: number };

type Judge = (git: ResolvedGitCall, scene: Scene) => Finding | string | false | undefined;

/** The git commands of a call, in order. */
export function gitCalls({ commands }: Scene): ResolvedGitCall[] {
  return commands.flatMap((command, at) => {
    const git = gitCallOf(command);
    return git ? { ...command, ...git, at } : [];
  });
}

export function runsBefore(git: ResolvedGitCall, scene: Scene): ResolvedGitCall[] {
  return gitCalls(scene).filter(({ at }) => at < git.at);
}

/** A rule's check, from a judge for each subcommand. It covers this machine, unless the `part` at risk is a throwaway. */
export function judgeGit(part: Part, judges: Record<string, Judge>) {
  return (scene: Scene) =>
    firstFinding(gitCalls(scene), (git) => {
      const judge = Object.hasOwn(judges, git.subcommand) && judges[git.subcommand];
      return judge && !git.elsewhere && !isThrowaway(scene, git, part) && judge(git, scene);
    });
}
