import { isAmong, Options } from '../../../core/shell/options.ts';
import { absolute, matchesWildcard } from '../../../core/shell/paths.ts';
import { UNKNOWN } from '../../../core/shell/types.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { gitCalls, type ResolvedGitCall } from '../git-calls.ts';
import { branchAt, remotesAt, repoRootOf } from '../repository.ts';
import { isThrowaway } from '../stakes/throwaway.ts';
import { githubRequest } from './services.ts';

/** The ways to look up the name of a remote's default branch. */
const DEFAULT_BRANCH = /^(symbolic-ref|rev-parse) .*\w\/HEAD\b|^remote show |defaultBranchRef/;
const CURRENT_BRANCH = /--show-current|--(abbrev-ref|short) HEAD\b/;

export const forcePush: Rule = {
  id: 'git/force-push',
  summary: 'force-pushing or deleting main or master on a remote',
  instead: 'Push to a feature branch and open a pull request. To take a commit back, use git revert.',
  check: (scene) => {
    const requested = scene.commands.flatMap((command) => {
      const { method, path = '', fields = [] } = githubRequest(command) ?? {};
      return (
        ((method === 'DELETE' || fields.includes('force=true')) && /\/git\/refs\/heads\/(.+)/.exec(path)?.[1]) || []
      );
    });
    return firstFinding([...overwrittenBranches(scene), ...requested], (target) => {
      const isNamed = (branch: string) =>
        matchesWildcard(target, branch) || (target.includes('*') && matchesWildcard(branch, target));
      const branch = scene.config.guard.protected_branches.find(isNamed);
      return branch && `This would overwrite or delete ${branch} on the remote, and with it other people's commits.`;
    });
  },
};

/** Follows the checkouts in each repository, since a push with no refspec takes the branch of the moment. */
function overwrittenBranches(scene: Scene): string[] {
  const calls = gitCalls(scene);
  if (!calls.some(({ subcommand }) => subcommand === 'push')) return [];
  const histories = new Map<string, string[]>();
  const visited = ({ cwd }: ResolvedGitCall) => {
    const root = (cwd.startsWith('/') && repoRootOf(scene.facts, cwd)) || cwd;
    const told = cwd === scene.cwd ? scene.pastBranch : undefined;
    const guesses = { best: told ?? null, worst: told ?? scene.config.guard.protected_branches[0] ?? null };
    const branches = histories.get(root) ?? [scene.facts.ofTree(guesses, () => branchAt(scene.facts, root)) ?? ''];
    histories.set(root, branches);
    return branches;
  };
  const asksFor = (branch: RegExp) => scene.commands.some(({ args }) => branch.test(args.slice(0, 8).join(' ')));
  const asksForDefault = asksFor(DEFAULT_BRANCH) && !asksFor(CURRENT_BRANCH);
  return calls.flatMap((git) => {
    const next = isAmong(git.subcommand, 'checkout switch branch rebase') ? branchAfter(git) : undefined;
    if (next !== undefined) visited(git).push(next === '-' ? (visited(git).at(-2) ?? '') : next);
    return git.subcommand === 'push' && !staysInTemp(git, scene)
      ? overwritten(git, () => visited(git).at(-1) ?? '', asksForDefault)
      : [];
  });
}

/** A throwaway clone may well push to a real server, so each remote that it has or is given must be a throwaway too. */
function staysInTemp(git: ResolvedGitCall, scene: Scene): boolean {
  if (git.elsewhere || !isThrowaway(scene, git, 'history')) return false;
  const given = gitCalls(scene).flatMap(({ subcommand, args, cwd }) => {
    const { operands } = new Options(args, { valued: 'b branch depth o origin' });
    const address = { clone: operands[0], remote: operands[2], push: operands[0]?.match(/.*[/:].*/)?.[0] }[subcommand];
    return address ? { address, cwd } : [];
  });
  const remotes = [...given, ...remotesAt(scene.facts, git.cwd).map((address) => ({ address, cwd: git.cwd }))];
  const isLocal = ({ address, cwd }: (typeof remotes)[number]) =>
    !address.includes(':') && isThrowaway(scene, { cwd: absolute(address, cwd), redirected: false }, 'history');
  return remotes.length > 0 && remotes.every(isLocal);
}

/** The remote branches that a push would force or delete. They may be patterns. */
function overwritten({ args }: ResolvedGitCall, current: () => string, asksForDefault: boolean): string[] {
  const options = new Options(args, { valued: 'o push-option repo receive-pack exec' });
  if (options.has('n dry-run~')) return [];
  if (options.has('mirror~')) return ['*'];
  const isForced = options.has('f force force-with-lease~');
  const deletes = options.has('d delete~');
  if (options.has('all branches')) return isForced || options.has('prune') ? ['*'] : [];
  const refspecs = options.operands.slice(1);
  if (refspecs.length === 0) return isForced && !options.has('tags') ? [current()] : [];
  return refspecs.flatMap((refspec) => {
    if (/^\+?:$/.test(refspec)) return isForced || refspec === '+:' ? '*' : [];
    if (!isForced && !deletes && !/^[+:]/.test(refspec)) return [];
    const target = refspec.replace(/^.*:|^\+/, '').replace(/^(refs\/)?heads\/|^refs\/(?=\*)/, '');
    if (target === UNKNOWN && asksForDefault) return '*';
    // Any other name that a substitution gives is nearly always that of the current branch.
    return isAmong(target, 'HEAD @') || (target === UNKNOWN && !deletes) ? current() : target;
  });
}

function branchAfter({ subcommand, args }: ResolvedGitCall): string | undefined {
  const options = new Options(args, { valued: 'b B c C create force-create orphan onto x s X' });
  const { operands, beforeDashes } = options;
  if (subcommand === 'branch') return options.has('m M move') && operands.length === 1 ? operands[0] : undefined;
  if (subcommand === 'rebase') return operands[1];
  const created = options.value('b B c C create force-create orphan');
  return created ?? (operands.length === 1 && beforeDashes !== 0 ? operands[0] : undefined);
}
