import { join } from 'node:path';
import { readable } from '../../core/git/raw-path.ts';
import { readBlobs } from '../../core/git/trees.ts';
import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { blobOf } from '../../core/ownership/ledger.ts';
import { workSpansOf } from '../../core/ownership/spans.ts';
import { readTurn, updateTurn } from '../../core/ownership/turns.ts';
import { ownFiles, type ChangedFile, type OwnFile } from '../../core/ownership/uncommitted.ts';
import { once } from '../../core/system/waiting.ts';
import type { Occasion } from './commit/commit-or-snapshot.ts';
import { commitPolicy, forgetPolicy } from './commit/commit-policy.ts';
import { withMutex } from './locks/mutex.ts';
import { skipSaving, tell } from './messages.ts';
import { save } from './save.ts';
import { sendBack } from './send-back.ts';
import { reworking } from './tool-calls.ts';
import { keepCheckpoint } from './turn/checkpoint.ts';
import { lookAgain, lookNow, type Look } from './turn/look.ts';
import { hasUnspannedWork } from './turn/work-spans.ts';
import { contentIn } from './worktree/content.ts';
import { whyUnsavable, Worktree } from './worktree/worktree.ts';

/** The session's work in one worktree, as the steps of a Stop need it. The tree is looked at once for them all. */
export interface TurnWork extends Disposable {
  /** Call this after anything that may have changed files. */
  refresh: () => void;
  /** Since the last save. */
  changed: () => Promise<boolean>;
  sessionChanged: () => Promise<boolean>;
  ownFiles: () => Promise<ChangedFile[]>;
  content: () => Promise<string>;
  /** Runs a step that may rewrite the session's files, after a checkpoint. What it does to them, and to `paths`, is the session's too. */
  rework: <T>(step: () => Promise<T>, paths?: string[]) => Promise<T>;
  save: (occasion: Occasion) => Promise<Outcome>;
}

/** `elsewhere` is for a worktree that the session is not in. */
export function openTurnWork(hook: HookContext, elsewhere = false): TurnWork {
  return whyUnsavable(hook) ? outsideGit(hook) : inGit(hook, new Worktree(hook), elsewhere);
}

function inGit(hook: HookContext, worktree: Worktree, elsewhere: boolean): TurnWork {
  const { session } = hook;
  let seen: Promise<Look> | undefined;
  // Started early to overlap with the capture. If it fails, saving asks again and reports that.
  const onChanges = () => void commitPolicy(worktree).catch(() => {});
  const current = async () =>
    (seen ??= lookNow(worktree, { keepRefreshed: !readTurn(hook, session.id)?.open, onChanges }));
  const own = async () => ownFiles((await current()).ledger, session.id);
  const changed = async () => hasUnspannedWork((await current()).ledger, session.id);
  const onDiskPath = ({ path }: OwnFile) => join(worktree.repo.root, readable(path));

  return {
    refresh() {
      seen = undefined;
      forgetPolicy(worktree);
    },
    changed,
    sessionChanged: async () => (await changed()) || workSpansOf(session).some(({ dir }) => dir === hook.project.dir),
    async ownFiles() {
      const files = (await own()).filter(({ after, now }) => after === now && blobOf(now));
      const originalOf = originals(worktree, files);
      return files.map((file) => ({
        path: onDiskPath(file),
        original: () => originalOf(file),
        inferred: file.inferred,
        shared: file.before !== file.head,
      }));
    },
    content: async () => contentIn(worktree, (await current()).captured),
    async rework(step, paths = []) {
      const last = await current();
      // Saving has another try afterwards, and reports why it fails.
      await withMutex(worktree, async () => keepCheckpoint(worktree, await (seen = lookAgain(worktree, last)))).catch(
        () => {},
      );
      const uncommitted = (await own()).filter(({ after, now }) => after === now).map(onDiskPath);
      return reworking(hook, [...new Set([...uncommitted, ...paths])], step);
    },
    async save(occasion) {
      // If an earlier step could not look at the tree, saving tries again and reports why not.
      const saved = await save(worktree, occasion, await current().catch(() => undefined));
      return combine(tell(hook, saved, session, elsewhere), occasion.whole ? {} : sendBack(hook, saved));
    },
    [Symbol.dispose]: () => worktree[Symbol.dispose](),
  };
}

/** Without git, only the agent's own tools show a change, and no content can be known again. The checks still run. */
function outsideGit(hook: HookContext): TurnWork {
  const changed = async () => hook.session.memo('last-write').exists();
  return {
    refresh() {},
    changed,
    sessionChanged: changed,
    ownFiles: async () => [],
    content: async () => crypto.randomUUID(),
    rework: (step) => step(),
    async save({ verified, continues = false }) {
      updateTurn(hook, hook.session.id, { open: continues });
      return combine(
        skipSaving(hook.session, hook) ?? {},
        tell(hook, { verified, held: [], secrets: [], cleared: [] }, hook.session),
      );
    },
    [Symbol.dispose]() {},
  };
}

/** They are read together, when the first is asked for. */
function originals(worktree: Worktree, files: OwnFile[]): (file: OwnFile) => Promise<string | null> {
  const idOf = ({ before }: OwnFile) => blobOf(before);
  const ids = files.flatMap((file) => idOf(file) ?? []);
  const blobs = once(async () => new Map((await readBlobs(worktree, ids)).map((blob, index) => [ids[index], blob])));
  return async (file) => (idOf(file) ? String((await blobs()).get(idOf(file))) : null);
}
