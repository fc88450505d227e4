// Rules against losing stashes, commits, and git's means of bringing them back.
import { dirname } from 'node:path';
import { isAmong, Options } from '../../../core/shell/options.ts';
import { mayName } from '../../../core/shell/paths.ts';
import { branchesForcedOut } from '../../../core/shell/programs/git.ts';
import { isKnown, type FileEffect } from '../../../core/shell/types.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { gitCalls, judgeGit, runsBefore, type ResolvedGitCall } from '../git-calls.ts';
import { nameOf } from '../paths.ts';
import { says } from '../phrases.ts';
import { atStake } from '../stakes/at-stake.ts';
import { othersBranches, othersStashes } from '../stakes/history.ts';
import { isThrowaway } from '../stakes/throwaway.ts';
import { othersEdits, othersUntracked, WHOLE_TREE } from '../stakes/working-tree.ts';

const AT_ONCE = /^(now|all|0\b.*|\d+\W(second|minute|hour).*)$/;
const VITAL = ['HEAD', 'index', 'config', 'packed-refs', 'objects', 'refs', 'logs'];

const stashDrop: Rule = {
  id: 'git/stash-drop',
  summary: "dropping a stash with changes that are neither applied nor the session's own",
  instead: 'Leave the stash in place. git stash pop removes an entry once it has been applied.',
  check: judgeGit('history', {
    stash: (git, scene) => {
      const [verb, name = '0'] = new Options(git.args).operands;
      const place = /^(?:stash@\{)?(\d+)\}?$/.exec(name)?.[1];
      return (
        isAmong(git.args[0] ?? '', 'drop clear') &&
        dropped(git, scene, verb === 'drop' && place ? Number(place) : undefined)
      );
    },
    'update-ref': (git, scene) => git.args.includes('refs/stash') && dropped(git, scene),
  }),
};

const deleted = (git: ResolvedGitCall, scene: Scene) => {
  const names = branchesForcedOut(git);
  if (names.length === 0) return undefined;
  return atStake(scene, git, {
    question: `others' commits that only ${names.join(' ')} holds`,
    find: (inquiry) => othersBranches(inquiry, names),
    reason: (lost) =>
      `This would delete ${lost}, with commits that no other branch holds and that this session is not known to have made.`,
  });
};

const branchDelete: Rule = {
  id: 'git/branch-delete',
  summary: "deleting a branch with commits that are not merged, pushed or the session's own",
  instead: 'Leave the branch, or push it first. git branch -d deletes one only once it is merged.',
  check: judgeGit('history', { branch: deleted, 'update-ref': deleted }),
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
        const options = new Options(git.args, { valued: 'm' });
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

const PRUNES = 'This would delete for good the commits that no branch holds, which are how lost work is got back.';
const REWRITES = 'This would rewrite the history, and the commits as they were could be gone for good.';

const byCommand = judgeGit('history', {
  reflog: ({ args }) => {
    const options = new Options(args, { valued: 'expire expire-unreachable' });
    const [verb = ''] = options.operands;
    const empties =
      isAmong(verb, 'delete drop') ||
      (verb === 'expire' && options.values('expire expire-unreachable~').some((age) => AT_ONCE.test(age)));
    return empties && !options.has('n dry-run~') && 'This would erase the reflog, which is how lost commits are found.';
  },
  gc: ({ args, settings }) => {
    const configured = settings.flatMap((setting) => /^gc\.\w*expire\w*=(.*)/i.exec(setting)?.[1] ?? []);
    return [...new Options(args).values('prune~'), ...configured].some((age) => AT_ONCE.test(age)) && PRUNES;
  },
  prune: ({ args }) => {
    const options = new Options(args, { valued: 'expire' });
    return !options.has('n dry-run~') && AT_ONCE.test(options.value('expire') ?? 'now') && PRUNES;
  },
  'filter-branch': () => REWRITES,
  lfs: ({ args }) => {
    const options = new Options(args);
    return says(options, 'migrate import|export') && !options.has('no-rewrite help') && REWRITES;
  },
  'filter-repo': ({ args }) => !new Options(args).has('analyze dry-run version') && REWRITES,
});

/** It comes after the rule on recursive deletes, which has the better advice for a whole `.git`. */
export const gitRecovery: Rule = {
  id: 'git/recovery',
  summary: "expiring reflogs, pruning, history filters, and destroying git's own files",
  instead:
    'Leave it: git tidies up by itself. To rewrite the history, tell the person, or try it on a clone in $BELAY_SCRATCH.',
  check: (scene) =>
    byCommand(scene) ??
    firstFinding(scene.commands, ({ program, args, cwd, elsewhere }) => {
      const filters =
        isAmong(program, 'bfg git-filter-repo') &&
        args.length > 0 &&
        !new Options(args).has('help analyze dry-run version');
      return filters && !elsewhere && !isThrowaway(scene, { cwd, redirected: false }, 'history') && REWRITES;
    }) ??
    firstFinding(scene.changes, (change) => {
      const cwd = repositoryHarmedBy(change);
      const harms = cwd && !isThrowaway(scene, { cwd, redirected: false }, 'history');
      return harms && `This would take away ${nameOf(scene, change.path)}, which git needs to find the history.`;
    }),
};

export const GIT_HISTORY_RULES = [stashDrop, branchDelete, belayRefs];

function dropped(git: ResolvedGitCall, scene: Scene, place?: number) {
  const earlier = runsBefore(git, scene).filter(
    ({ subcommand, args }) => subcommand === 'stash' && !isAmong(args[0] ?? '', 'list show apply'),
  );
  const pushes = earlier.filter(({ args }) => !isAmong(args[0] ?? '', 'pop drop'));
  const takes = (names: string) => pushes.some(({ args }) => new Options(args, { valued: 'm message' }).has(names));
  // The entries will have moved by then.
  const meant = earlier.length > 0 ? undefined : place;
  return atStake(scene, git, {
    question: `others' work in stash ${meant ?? 'list'}`,
    find: (inquiry) => [
      ...othersStashes(inquiry, meant),
      ...(pushes.length > 0
        ? othersEdits(inquiry, { pathspecs: WHOLE_TREE, source: 'HEAD', untracked: takes('u include-untracked~') })
        : []),
      ...(takes('a all') ? othersUntracked(inquiry, ['-dx'], WHOLE_TREE) : []),
    ],
    reason: (names) => `This would delete stashed changes that this session is not known to have made: ${names}.`,
  });
}

/** The top of the worktree whose vital files a change destroys. A stale lock is fair game, and so is editing the config. */
function repositoryHarmedBy({ kind, path, partial, edit, inPlace }: FileEffect): string | undefined {
  if (kind === 'move' && path.endsWith('/.git')) return dirname(path);
  const [, top, name = '', below = ''] = /^(.*)\/\.git\/([^/]+)(.*)$/.exec(path) ?? [];
  const isAmended = name === 'config' && (partial || edit || inPlace);
  if (kind === 'touch' || isAmended || /\.lock$|\/tmp_[^/]*$/.test(path) || below.startsWith('/remotes/'))
    return undefined;
  return VITAL.some((vital) => mayName(name, vital)) ? top : undefined;
}
