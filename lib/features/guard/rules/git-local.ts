// Rules against losing work that only this repository has.
import { dirname } from 'node:path';
import { isAmong, Options } from '../../../core/shell/options.ts';
import { absolute, isPattern } from '../../../core/shell/paths.ts';
import { isKnown } from '../../../core/shell/types.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { tempFolderOf } from '../../../core/verdict/temp.ts';
import { gitCalls, judgeGit, type ResolvedGitCall } from '../git-calls.ts';
import { kindOf, realPathOf } from '../machine.ts';
import { isMerging, isRef } from '../repository.ts';

const optionsOf = ({ args }: ResolvedGitCall, valued?: string) => new Options(args, { valued });
const discards = (what: string) => `git ${what} would discard uncommitted changes.`;

const resetHard: Rule = {
  id: 'git/reset-hard',
  summary: 'git reset --hard',
  instead: 'Use git stash to set changes aside, or git reset --keep to move the branch without losing any.',
  check: judgeGit({
    reset: (git) => optionsOf(git).has('hard~') && discards('reset --hard'),
    'read-tree': (git) => optionsOf(git).has('u') && optionsOf(git).has('reset') && discards('read-tree --reset -u'),
  }),
};

const clean: Rule = {
  id: 'git/clean',
  summary: 'git clean -f',
  instead: 'List them with git clean -n and delete those you made by name, or use git stash -u.',
  check: judgeGit({
    clean: (git) => {
      const options = optionsOf(git, 'e exclude');
      const isForced =
        options.has('f force~') || git.settings.some((setting) => /^clean\.requireforce=/i.test(setting));
      return (
        isForced && !options.has('n dry-run~') && 'git clean would delete untracked files, which git cannot bring back.'
      );
    },
  }),
};

const discard: Rule = {
  id: 'git/discard',
  summary: 'a checkout, switch or restore that discards uncommitted changes',
  instead: 'Set the changes aside with git stash push -- PATH. To read an old version, use git show REV:PATH.',
  check: judgeGit({
    checkout: (git, scene) => checkoutOverwrites(git, scene) && discards('checkout'),
    switch: (git) => optionsOf(git, 'c C').has('f force discard-changes~') && discards('switch --discard-changes'),
    restore: (git) => {
      const options = optionsOf(git, 's source');
      return !options.has('h help') && (options.has('W worktree~') || !options.has('S staged~')) && discards('restore');
    },
    'checkout-index': (git) =>
      optionsOf(git).has('f force') && !optionsOf(git).has('prefix') && discards('checkout-index -f'),
    worktree: (git, scene) => {
      const options = optionsOf(git);
      const [verb, folder = ''] = options.operands;
      if (verb !== 'remove' || !options.has('f force')) return undefined;
      const path = absolute(folder, git.cwd);
      return (
        !(isKnown(path) && tempFolderOf(scene, realPathOf(scene.facts, path))) && {
          reason: discards('worktree remove --force'),
          instead: 'Commit or stash what is in that worktree, then remove it without --force.',
        }
      );
    },
  }),
};

const stashDrop: Rule = {
  id: 'git/stash-drop',
  summary: 'git stash drop and clear',
  instead: 'Leave the stash in place. git stash pop removes an entry once it has been applied.',
  check: judgeGit({
    stash: ({ args: [verb = ''] }) => isAmong(verb, 'drop clear') && `git stash ${verb} would delete stashed work.`,
    'update-ref': ({ args }) => args.includes('refs/stash') && 'This would delete stashed work.',
  }),
};

const branchDelete: Rule = {
  id: 'git/branch-delete',
  summary: 'git branch -D',
  instead: 'Use git branch -d, which deletes a branch only once it is merged.',
  check: judgeGit({
    branch: (git) => {
      const options = optionsOf(git, 'u');
      const isForced = options.has('D') || (options.has('d delete~') && options.has('f force'));
      return isForced && !options.has('r remotes') && 'git branch -D would delete a branch even if it is not merged.';
    },
    'update-ref': ({ args }) =>
      args.includes('-d') &&
      args.some((arg) => arg.startsWith('refs/heads/')) &&
      'This would delete a branch even if it is not merged.',
  }),
};

const belayRefs: Rule = {
  id: 'git/belay-refs',
  summary: "deleting or moving belay's refs",
  instead: 'Leave them: belay drops old snapshots by itself.',
  check: (scene) => {
    const reason = 'This would delete or move refs under refs/belay/, which hold the snapshots of saved work.';
    const mentioned = () => scene.commands.some(({ args }) => args.some((arg) => /(^|[\s/^])belay(\/|$)/.test(arg)));
    return (
      firstFinding(
        scene.changes,
        ({ kind, path }) => kind !== 'touch' && /\/\.git\/refs\/belay(\/|$)/.test(path) && reason,
      ) ??
      firstFinding(gitCalls(scene), (git) => {
        const options = optionsOf(git, 'm');
        const [first = '', ...refspecs] = options.operands;
        if (git.subcommand === 'push')
          return first === '.' && refspecs.some((ref) => ref.includes('refs/belay/')) && reason;
        if (git.subcommand !== 'update-ref') return undefined;
        const target = options.has('stdin') ? (git.stdin ?? '') : first;
        return (target.includes('refs/belay/') || (!isKnown(target) && mentioned())) && reason;
      })
    );
  },
};

export const LOCAL_GIT_RULES = [resetHard, clean, discard, stashDrop, branchDelete, belayRefs];

function checkoutOverwrites(git: ResolvedGitCall, scene: Scene): boolean {
  const { facts } = scene;
  const options = optionsOf(git, 'b B orphan conflict');
  const { operands, beforeDashes } = options;
  // Taking one side is how a conflict is resolved, and both sides are in git.
  if (options.has('ours theirs'))
    return operands.some((path) => /^(\.|:)\/?$/.test(path)) || !isMerging(facts, git.cwd);
  if (options.has('f force~ p patch pathspec-from-file')) return true;
  if (beforeDashes !== undefined) return operands.length > beforeDashes;
  if (options.has('b B orphan d detach t track')) return false;
  const [name] = operands;
  if (name === undefined || operands.length > 1) return operands.length > 1;
  // No ref can have such a name.
  if (/^[./]|^:\/$|\/$/.test(name)) return true;
  if (!isKnown(name)) {
    const listsRefs = ({ subcommand }: ResolvedGitCall) =>
      isAmong(subcommand, 'branch tag for-each-ref describe rev-list');
    return git.wrappers.includes('xargs') && !gitCalls(scene).some(listsRefs);
  }
  if (isPattern(name)) return true;
  const path = absolute(name, git.cwd);
  // A file that was deleted is no longer there, but its folder is.
  const mayBeFile = kindOf(facts, /\.[a-z]{1,5}$(?<!\d\.x)/i.test(name) ? dirname(path) : path) !== null;
  return mayBeFile && !isRef(facts, git.cwd, name);
}
