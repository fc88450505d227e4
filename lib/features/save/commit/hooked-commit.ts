import { join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { isAutoCommit } from '../../../core/git/auto-commit.ts';
import { Obstructed, Outdated, refusal } from '../../../core/git/obstacle.ts';
import { diffTrees, setEntries } from '../../../core/git/trees.ts';
import { redact } from '../../../core/secrets/scan.ts';
import { replaceFile } from '../../../core/system/private-files.ts';
import type { RunResult } from '../../../core/system/run.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { count, SECOND } from '../../../core/text/units.ts';
import { capture, type Capture } from '../worktree/capture.ts';
import { carry } from '../worktree/carry.ts';
import { checkOut } from '../worktree/check-out.ts';
import type { Worktree } from '../worktree/worktree.ts';
import type { CommitPolicy } from './commit-policy.ts';
import { asOurs, moveBranch } from './move-branch.ts';
import type { Planned } from './plan.ts';

/** lint-staged's list of tasks, which would crowd out the error. */
const PROGRESS = /^\[(STARTED|COMPLETED|FAILED|SKIPPED)\]/;

/**
 * Makes the commits with the real `git commit`, each from a temporary index, so that hooks and signing apply. It is
 * all or nothing. Returns the last commit and an index that matches it. The caller holds the lock on the index.
 */
export async function commitThroughHooks(worktree: Worktree, captured: Capture, plan: Planned[], policy: CommitPolicy) {
  const headNow = () => worktree.maybe(['rev-parse', '-q', '--verify', 'HEAD']);
  if ((await headNow()) !== captured.head) throw new Outdated();
  const deadline = worktree.system.now() + worktree.workspace.config.commit.timeout_seconds * SECOND;
  let [tip, current, index] = [captured.head, captured, captured.index];
  let pending = plan;

  for (let retries = 1; pending[0];) {
    const planned = pending[0];
    // Hooks may have rewritten files, so the last commit takes the tree as it is now.
    const tree = pending.length === 1 ? current.tree : planned.tree;
    const changes = await diffTrees(worktree, tip ?? captured.base, tree);
    index = worktree.copyOfIndex(current.index);
    await setEntries(
      worktree,
      index,
      (await diffTrees(worktree, current.tree, tree)).map(({ after }) => after),
    );
    if (changes.length === 0) {
      pending = pending.slice(1);
      continue;
    }

    let result: RunResult | undefined;
    try {
      result = await runCommit(worktree, index, planned.message(changes), policy, deadline);
    } finally {
      if (result?.exitCode === undefined && tree !== current.tree) await putBackUnstaged(worktree, tree, current.tree);
    }
    const [parent, before] = [tip, current];
    tip = await headNow();
    // A post-commit hook that fails or hangs has not stopped the commit.
    const committed = tip !== parent && isAutoCommit(await worktree.text(['cat-file', 'commit', 'HEAD']));
    if (committed) pending = pending.slice(1);
    if (pending.length > 0) current = await capture(worktree);
    // The earlier changes may be broken on their own, and the turn's work be what mends them.
    if (tip === parent && !result.timedOut && planned.instead) {
      pending = [planned.instead];
      continue;
    }
    // Many hooks fail once, after they have fixed the files.
    const fixedFiles = () => diffTrees(worktree, before.tree, current.tree).then((fixes) => fixes.length > 0);
    if (committed || (tip === parent && !result.timedOut && retries-- > 0 && (await fixedFiles()))) continue;

    if (tip === parent && tip !== captured.head)
      await moveBranch(worktree, captured.branch, tip, captured.head, 'taken back');
    throw tip === parent ? whyRefused(worktree, result, policy) : new Outdated();
  }
  await refuseHeldPaths(worktree, captured, tip);
  return { commit: tip ?? captured.base, index };
}

function runCommit(worktree: Worktree, index: string, message: string, policy: CommitPolicy, deadline: number) {
  const { args, env } = policy.unprompted;
  return worktree.attempt(
    [...asOurs(), ...args, '-c', 'maintenance.auto=false', 'commit', '--quiet', '--cleanup=whitespace', '-F', '-'],
    {
      index,
      env,
      input: message,
      timeoutMs: Math.max(1, deadline - worktree.system.now()),
    },
  );
}

/** lint-staged and pre-commit take unstaged changes out of the files while they run, and leave them out if cut short. */
async function putBackUnstaged(worktree: Worktree, staged: string, working: string): Promise<void> {
  using cleaner = worktree.uncancellable();
  const left = await capture(cleaner);
  await checkOut(cleaner, left, await carry(cleaner, staged, working, left.tree), 'mending what a commit hook left');
}

/** A hook that runs `git add -A` would carry in what was held back. */
async function refuseHeldPaths(worktree: Worktree, { held, base, head, branch }: Capture, tip = base): Promise<void> {
  const slipped = held.size > 0 && (await diffTrees(worktree, base, tip)).find(({ path }) => held.has(path));
  if (!slipped) return;
  await moveBranch(worktree, branch, tip, head, 'taken back');
  throw new Obstructed(
    'lasting',
    `a commit hook adds ${held.get(slipped.path)?.name}, which is held back. Ignore that file`,
  );
}

function whyRefused(
  { workspace, repo, folder }: Worktree,
  { timedOut, stdout, stderr }: RunResult,
  policy: CommitPolicy,
): Obstructed {
  const step =
    /failed to sign|failed to write commit object/.test(stderr) || !policy.hooks ? 'signing' : 'a commit hook';
  const limit = count(workspace.config.commit.timeout_seconds, 'second');
  if (timedOut) return new Obstructed('lasting', `${step} took more than ${limit} (commit.timeout_seconds)`);
  const lines = stripVTControlCharacters(`${stdout.toString()}\n${stderr}`)
    .split('\n')
    .filter((line) => line.trim() && !PROGRESS.test(line));
  const located = lines.filter((line) => /\w\.\w+[:(]\d+/.test(line));
  const telling = [
    ...new Set([...located.slice(0, 2), ...lines.filter((line) => /error|fail|fatal|✖|unknown/i.test(line))]),
  ];
  const excerpt = oneLine(redact((telling.length > 0 ? telling : lines).slice(0, 3).join(' | ')), 240);
  const log = join(folder, 'commit.log');
  replaceFile(log, redact(lines.join('\n')));
  const rest = lines.length > 1 ? ` (all of it is in ${relative(repo.root, log)})` : '';
  return refusal(`${step} failed: ${excerpt || 'it printed nothing'}${rest}`);
}
