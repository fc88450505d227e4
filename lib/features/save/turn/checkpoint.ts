// A checkpoint keeps what the sessions have written so far, so that a turn cannot destroy its own work.
import { messageFor, subjectAfter } from '../../../core/git/auto-commit.ts';
import { treeWith } from '../../../core/git/tree-with.ts';
import { commitPrivately } from '../../../core/git/trees.ts';
import { changeFor, isHeld, lastLook, writeLedger, type Edit } from '../../../core/ownership/ledger.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { DAY } from '../../../core/text/units.ts';
import { withMutex } from '../locks/mutex.ts';
import { CHECKPOINTS, keep } from '../worktree/snapshots.ts';
import { whyUnsavable, Worktree } from '../worktree/worktree.ts';
import { look, type Look, type LookOptions } from './look.ts';

/** Looks at the worktree and keeps a checkpoint, unless that has been done since `asOf`: so bursts coalesce. */
export async function checkpoint(workspace: Workspace, asOf: number, options?: LookOptions): Promise<void> {
  if (whyUnsavable(workspace) || lastLook(workspace) > asOf) return;
  using worktree = new Worktree(workspace);
  await withMutex(worktree, async () => {
    if (lastLook(workspace) <= asOf) await keepCheckpoint(worktree, await look(worktree, options));
  });
}

/** Commits the sessions' versions that no ref holds yet on top of the last checkpoint. The caller holds the mutex. */
export async function keepCheckpoint(worktree: Worktree, { ledger, captured }: Look): Promise<void> {
  const { workspace } = worktree;
  const isDue = ({ owner, kept, committed, after }: Edit) => owner && !kept && !committed && !isHeld(after);
  const due = [...ledger.edits].flatMap(([path, edits]) => {
    const edit = edits.findLast(isDue);
    return edit ? { path, edit, edits } : [];
  });
  if (due.length === 0 || workspace.config.commit.mode === 'off') return;

  const changes = due.map(({ path, edit }) => changeFor(ledger, path, edit.before, edit.after));
  // The ledger knows of a commit that was made since the capture.
  const head = ledger.base === captured.base ? captured.head : ledger.base;
  const marks = { session: due[0]?.edit.owner, base: head };
  const message = messageFor(subjectAfter('checkpoint: ', changes), marks);
  const commitOn = async (parent?: string) =>
    commitPrivately(
      worktree,
      await treeWith(
        worktree,
        parent ?? ledger.base,
        changes.map(({ after }) => after),
      ),
      parent,
      message,
    );

  const last = ledger.checkpoints;
  const goesOn = last?.base === ledger.base && workspace.now() - last.started < DAY;
  // The series may have been pruned.
  const tip = goesOn && (await commitOn(last.tip).catch(() => undefined));
  if (tip) {
    await worktree.bytes(['update-ref', last.ref, tip]).then(
      () => (last.tip = tip),
      // A git that was killed has left its lock.
      async () => Object.assign(last, { tip, ref: await keep(worktree, CHECKPOINTS, tip) }),
    );
  } else {
    const first = await commitOn(head);
    ledger.checkpoints = {
      ref: await keep(worktree, CHECKPOINTS, first),
      tip: first,
      base: ledger.base,
      started: workspace.now(),
    };
  }
  for (const edit of due.flatMap(({ edits }) => edits.filter(isDue))) edit.kept = true;
  writeLedger(workspace, ledger);
}
