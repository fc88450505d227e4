import { readFileSync, writeFileSync } from 'node:fs';
import { isAutoCommit } from '../../../core/git/auto-commit.ts';
import { readLog } from '../../../core/git/history.ts';
import { describeObstacle, Obstructed, Outdated, stateObstacle } from '../../../core/git/obstacle.ts';
import { Problem } from '../../../core/system/errors.ts';
import type { Env } from '../../../core/system/system.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { commitPolicy } from '../commit/commit-policy.ts';
import { moveBranch } from '../commit/move-branch.ts';
import { makeWay } from '../locks/foreign-locks.ts';
import { withMutex } from '../locks/mutex.ts';
import { scan } from '../worktree/scan.ts';
import { takeSnapshot } from '../worktree/snapshots.ts';
import type { Worktree } from '../worktree/worktree.ts';

/**
 * Folds the unpushed auto-commits: each run goes into the commit after it, and the one at the tip into a commit with
 * `message`. The tip keeps its tree, so no file and no index changes.
 */
export async function squash(worktree: Worktree, message?: string) {
  try {
    return await withMutex(worktree, () => fold(worktree, message));
  } catch (error) {
    throw error instanceof Obstructed ? new Problem(`Nothing was squashed, because ${error.message}.`) : error;
  }
}

async function fold(worktree: Worktree, message?: string) {
  const status = await scan(worktree);
  const { head, branch } = status;
  const obstacle = stateObstacle(worktree.repo, status);
  if (obstacle) throw new Obstructed(obstacle.kind, describeObstacle(obstacle));
  const commits = head ? await fromFirstAutoCommit(worktree, branch) : [];
  const tip = commits.at(-1);
  if (!head || !tip) throw new Obstructed('expected', `${branch} has no unpushed auto-commit`);
  if (tip.isAuto && !message)
    throw new Obstructed('expected', 'the auto-commits at the tip need a message. Give it with -m');
  await makeWay(worktree, branch);

  const { signs } = await commitPolicy(worktree);
  let commit = commits[0]?.parents;
  const made: string[] = [];
  const commitOnTop = async (tree: string, input: string | Buffer, env?: Env) => {
    commit = await worktree.text(['commit-tree', tree, ...(commit ? ['-p', commit] : []), ...(signs ? ['-S'] : [])], {
      input,
      env,
    });
    made.push(commit);
  };
  const checked = tip.isAuto ? await checkedMessage(worktree, message ?? '') : undefined;
  for (const { hash, tree, name, email, date } of commits.filter(({ isAuto }) => !isAuto)) {
    const own = await worktree.bytes([
      'log',
      '-1',
      '--no-show-signature',
      '--encoding=UTF-8',
      '--pretty=format:%B',
      hash,
      '--',
    ]);
    await commitOnTop(tree, own, { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date });
  }
  if (checked) await commitOnTop(tip.tree, checked);

  const snapshot = await takeSnapshot(worktree, { tree: head, parent: head, label: `${branch} before a squash` });
  if (!commit || !(await moveBranch(worktree, branch, head, commit, 'squash', made))) throw new Outdated();
  return {
    commit,
    branch,
    folded: commits.filter(({ isAuto }) => isAuto).length,
    previous: head,
    snapshot,
    usedMessage: tip.isAuto,
  };
}

async function checkedMessage(worktree: Worktree, message: string): Promise<Buffer> {
  const file = worktree.temporary('message');
  writeFileSync(file, `${message.trim()}\n`);
  const { exitCode, stderr } = await worktree.attempt(['hook', 'run', '--ignore-missing', 'commit-msg', '--', file], {
    hooks: true,
  });
  if (exitCode !== 0)
    throw new Obstructed('lasting', `the commit-msg hook refused the message: ${oneLine(stderr, 400)}`);
  return readFileSync(file);
}

/** The branch's own commits since its last merge, oldest first, from the first auto-commit among them. */
async function fromFirstAutoCommit({ system, repo }: Worktree, branch = '') {
  // What another branch has too is not this one's to fold.
  const unshared = ['HEAD', '--not', '--remotes', '--tags', `--exclude=${branch}`, '--branches', '--'];
  const format = {
    hash: '%H',
    tree: '%T',
    parents: '%P',
    name: '%an',
    email: '%ae',
    date: '%aI',
    trailers: '%(trailers:only)',
  };
  const log = await readLog(system, repo, format, ['--first-parent', ...unshared]);
  const merge = log.findIndex(({ parents }) => parents.includes(' '));
  const commits = log
    .slice(0, merge < 0 ? undefined : merge)
    .map((commit) => ({ ...commit, isAuto: isAutoCommit(commit.trailers) }));
  return commits.slice(0, commits.findLastIndex(({ isAuto }) => isAuto) + 1).reverse();
}
