// Rules against losing uncommitted changes through git.
import { dirname } from 'node:path';
import { isAmong, Options } from '../../../core/shell/options.ts';
import { absolute, isPattern } from '../../../core/shell/paths.ts';
import { worktreeNamed } from '../../../core/shell/programs/git.ts';
import { isKnown, type FileEffect } from '../../../core/shell/types.ts';
import type { Rule, Scene } from '../../../core/verdict/rule.ts';
import { gitCalls, judgeGit, runsBefore, type ResolvedGitCall } from '../git-calls.ts';
import { kindOf } from '../machine.ts';
import { isRef } from '../repository.ts';
import { atStake } from '../stakes/at-stake.ts';
import { othersStashes } from '../stakes/history.ts';
import { isThrowaway } from '../stakes/throwaway.ts';
import { othersEdits, othersUntracked, WHOLE_TREE, type Overwrite } from '../stakes/working-tree.ts';

const EVERYTHING: Overwrite = { pathspecs: WHOLE_TREE, source: 'HEAD' };

const optionsOf = ({ args }: ResolvedGitCall, valued?: string) => new Options(args, { valued });
const wipes = (what: string) => `git ${what} wipes out whatever is uncommitted when it runs, whoever wrote it.`;

const resetHard: Rule = {
  id: 'git/reset-hard',
  summary: 'git reset --hard',
  instead: 'Use git stash to set changes aside, or git reset --keep to move the branch without losing any.',
  check: judgeGit('files', {
    reset: (git) => optionsOf(git).has('hard~') && wipes('reset --hard'),
    'read-tree': (git) => optionsOf(git).has('u') && optionsOf(git).has('reset~') && wipes('read-tree --reset -u'),
  }),
};

const clean: Rule = {
  id: 'git/clean',
  summary: "git clean of files that are neither the session's own nor build output",
  instead: 'List them with git clean -n and delete those you made by name, or use git stash -u.',
  check: judgeGit('files', {
    clean: (git, scene) => {
      const options = optionsOf(git, 'e exclude');
      const forces = options.values('f force~').map(() => '-f');
      const isForced = forces.length > 0 || git.settings.some((setting) => /^clean\.requireforce=/i.test(setting));
      if (!isForced || options.has('n dry-run~')) return undefined;
      const flags = [
        ...forces,
        ...['d', 'x', 'X'].flatMap((letter) => (options.has(letter) ? `-${letter}` : [])),
        ...(scene.changes.some(mayUnignore) && !options.has('x X') ? ['-x'] : []),
        ...options.values('e exclude').map((pattern) => `--exclude=${pattern}`),
      ];
      const pathspecs = options.operands.every(isKnown) ? options.operands : WHOLE_TREE;
      return atStake(scene, git, {
        question: `others' files that git clean ${[...flags, ...pathspecs].join(' ')} removes`,
        find: (inquiry) => othersUntracked(inquiry, flags, pathspecs),
        reason: (names) =>
          `git clean would delete ${names}, which git cannot bring back and this session is not known to have made.`,
      });
    },
  }),
};

const discard: Rule = {
  id: 'git/discard',
  summary: "a checkout, switch or restore that discards changes other than the session's own",
  instead: 'Take your own change back with an edit, or set all aside with git stash push -- PATH.',
  check: judgeGit('files', {
    checkout: (git, scene) => discarded(git, scene, overwriteByCheckout(git, scene)),
    switch: (git, scene) => optionsOf(git, 'c C').has('f force~ discard-changes~') && discarded(git, scene, EVERYTHING),
    restore: (git, scene) => {
      const options = optionsOf(git, 's source pathspec-from-file');
      const isStaged = options.has('S staged~');
      const pathspecs = options.has('pathspec-from-file p patch') ? WHOLE_TREE : options.operands;
      const source = options.value('s source') ?? (isStaged ? 'HEAD' : undefined);
      return (options.has('W worktree~') || !isStaged) && discarded(git, scene, { pathspecs, source });
    },
    'checkout-index': (git, scene) => {
      const options = optionsOf(git);
      const pathspecs = options.operands.length > 0 ? options.operands : WHOLE_TREE;
      return options.has('f force~') && !options.has('prefix') && discarded(git, scene, { pathspecs });
    },
    worktree: (git, scene) => {
      const cwd = worktreeNamed(git, 'remove');
      if (!cwd || !optionsOf(git).has('f force~')) return undefined;
      const there = { ...git, cwd };
      const found = !isThrowaway(scene, there, 'files') && discarded(there, scene, { ...EVERYTHING, untracked: true });
      return (
        found && { ...found, instead: 'Commit or stash what is in that worktree, then remove it without --force.' }
      );
    },
  }),
};

export const GIT_FILE_RULES = [resetHard, clean, discard];

function mayUnignore(change: FileEffect): boolean {
  return change.path.endsWith('/.gitignore') && change.kind !== 'touch' && !change.partial;
}

function discarded(git: ResolvedGitCall, scene: Scene, overwrite?: Overwrite) {
  if (!overwrite || overwrite.pathspecs.length === 0) return undefined;
  const pathspecs = overwrite.pathspecs.every(isKnown) ? overwrite.pathspecs : WHOLE_TREE;
  const earlier = runsBefore(git, scene).filter(({ cwd }) => cwd === git.cwd);
  const lastStash = earlier.findLast(
    ({ subcommand, args }) => subcommand === 'stash' && !isAmong(args[0] ?? '', 'list show'),
  );
  const stashed = lastStash && stashesAll(lastStash);
  // What a popped stash holds is in the tree by the time that this runs, and what was unstaged is no longer in the index.
  const unstashes = runsBefore(git, scene).some(({ subcommand, args }) => subcommand === 'stash' && args[0] === 'pop');
  const source = overwrite.source ?? (runsBefore(git, scene).some(unstages) ? 'HEAD' : undefined);
  return atStake(scene, git, {
    question: `others' changes to ${pathspecs.join(' ')} since ${source ?? 'the index'}${lastStash ? `, after command ${lastStash.at}` : ''}`,
    find: (inquiry) => [
      ...othersEdits(inquiry, { ...overwrite, pathspecs, source, stashed }),
      ...(unstashes ? othersStashes(inquiry, 0) : []),
    ],
    reason: (names) =>
      `git ${git.subcommand} would discard uncommitted changes that this session is not known to have made, in ${names}.`,
  });
}

function stashesAll(stash: ResolvedGitCall): boolean {
  const options = optionsOf(stash, 'm message');
  return options.operands.every((word) => word === 'push') && !options.has('p patch S staged pathspec-from-file');
}

function unstages(git: ResolvedGitCall): boolean {
  return git.subcommand === 'reset' || (git.subcommand === 'restore' && optionsOf(git).has('S staged~'));
}

function overwriteByCheckout(git: ResolvedGitCall, scene: Scene): Overwrite | undefined {
  const options = optionsOf(git, 'b B orphan conflict pathspec-from-file');
  const { operands, beforeDashes } = options;
  if (options.has('p patch pathspec-from-file')) return EVERYTHING;
  if (beforeDashes !== undefined && operands.length > beforeDashes)
    return { pathspecs: operands.slice(beforeDashes), source: beforeDashes > 0 ? operands[0] : undefined };
  const [name] = operands;
  if (operands.length > 1) return { pathspecs: operands, source: name };
  const namesBranch = beforeDashes !== undefined || options.has('b B orphan d detach t track');
  if (name !== undefined && !namesBranch && (options.has('ours theirs') || isPath(name, git, scene)))
    return { pathspecs: [name] };
  return options.has('f force~') ? { ...EVERYTHING, source: name ?? 'HEAD' } : undefined;
}

function isPath(name: string, git: ResolvedGitCall, scene: Scene): boolean {
  const { facts } = scene;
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
