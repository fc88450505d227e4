import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { readable } from '../../core/git/raw-path.ts';
import { diffTrees, isRegularFile, readBlobs, type TreeChange } from '../../core/git/trees.ts';
import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { snapshotOf, type Occasion } from './commit/commit-or-snapshot.ts';
import { commitPolicy, forgetPolicy } from './commit/commit-policy.ts';
import { earlierTree } from './commit/plan.ts';
import { reportSecrets, skipSaving, tell } from './messages.ts';
import { isUntouched, save, usableTurn } from './save.ts';
import { filesWritten } from './turn/activity.ts';
import { readTurn, type Turn } from './turn/turns.ts';
import { workSpansOf } from './turn/work-spans.ts';
import { capture, type Capture } from './worktree/capture.ts';
import { contentIn } from './worktree/content.ts';
import { whyUnsavable, Worktree } from './worktree/worktree.ts';

/** The turn's work in the session's own worktree, as the steps of a Stop need it. It is captured once for them all. */
export interface TurnWork extends Disposable {
  /** Call this after anything that may have changed files. */
  refresh: () => void;
  /** When the turn began. */
  since: () => number;
  changed: () => Promise<boolean>;
  sessionChanged: () => Promise<boolean>;
  /** The uncommitted files that only this session has changed, each with its text before that. */
  ownFiles: () => Promise<{ path: string; original: () => Promise<string | null> }[]>;
  content: () => Promise<string>;
  snapshot: () => Promise<void>;
  save: (occasion: Occasion) => Promise<Outcome>;
}

export function openTurnWork(hook: HookContext): TurnWork {
  return whyUnsavable(hook) ? outsideGit(hook) : inGit(hook, new Worktree(hook));
}

function inGit(hook: HookContext, worktree: Worktree): TurnWork {
  const { session } = hook;
  let captured: Promise<Capture> | undefined;
  let known: { turn?: Turn } | undefined;
  // Read within a step, so that a failure is that step's alone. Saving reads it again under the mutex.
  const turn = () => (known ??= { turn: readTurn(hook, session.id) }).turn;
  // Started early to overlap with the capture. If it fails, saving asks again and reports that.
  const onChanges = () => void commitPolicy(worktree).catch(() => {});
  const current = async () => (captured ??= capture(worktree, { keepRefreshed: !turn()?.open, onChanges }));
  const changed = async () => !isUntouched(await current(), turn());

  return {
    refresh() {
      captured = undefined;
      forgetPolicy(worktree);
    },
    since: () => turn()?.started ?? 0,
    changed,
    sessionChanged: async () => (await changed()) || workSpansOf(session).some(({ dir }) => dir === hook.project.dir),
    ownFiles: async () =>
      (await changed()) ? withOriginals(worktree, await ownChanges(worktree, session.id, await current())) : [],
    content: async () => contentIn(worktree, await current()),
    async snapshot() {
      const now = await current();
      if (now.changes.length > 0 && hook.config.commit.mode !== 'off')
        await snapshotOf(worktree, now, { session: session.id });
    },
    async save(occasion) {
      // If an earlier step could not capture the tree, saving tries again and reports why not.
      const saved = await save(worktree, occasion, await current().catch(() => undefined));
      return combine(tell(hook, saved, session), reportSecrets(hook, saved));
    },
    [Symbol.dispose]: () => worktree[Symbol.dispose](),
  };
}

/** Without git, only the agent's own tools show a change, and no content can be known again. The checks still run. */
function outsideGit(hook: HookContext): TurnWork {
  const changed = async () => filesWritten(hook.session).size > 0;
  return {
    refresh() {},
    since: () => 0,
    changed,
    sessionChanged: changed,
    ownFiles: async () => [],
    content: async () => randomUUID(),
    async snapshot() {},
    save: async ({ verified }) =>
      combine(
        skipSaving(hook.session, hook) ?? {},
        tell(hook, { verified, held: [], newSecrets: [], cleared: [] }, hook.session),
      ),
    [Symbol.dispose]() {},
  };
}

async function ownChanges(worktree: Worktree, session: string, captured: Capture): Promise<TreeChange[]> {
  const earlier = await earlierTree(worktree, captured, await usableTurn(worktree, session, captured));
  const theirs = new Set((await diffTrees(worktree, captured.base, earlier)).map(({ path }) => path));
  return captured.changes.filter(({ path, after }) => isRegularFile(after) && !theirs.has(path));
}

/** The originals are read together, when the first is asked for. */
function withOriginals(worktree: Worktree, changes: TreeChange[]) {
  const ids = changes.flatMap(({ before }) => (isRegularFile(before) ? before.id : []));
  let originals: Promise<Map<string, Buffer | undefined>> | undefined;
  const readAll = async () => new Map((await readBlobs(worktree, ids)).map((blob, index) => [ids[index] ?? '', blob]));
  return changes.map(({ path, before }) => ({
    path: join(worktree.repo.root, readable(path)),
    original: async () => (isRegularFile(before) ? String((await (originals ??= readAll())).get(before.id)) : null),
  }));
}
