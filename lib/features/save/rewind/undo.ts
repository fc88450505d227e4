import { randomUUID } from 'node:crypto';
import { operationInProgress } from '../../../core/git/operation.ts';
import { readable } from '../../../core/git/raw-path.ts';
import { shortId } from '../../../core/session/session.ts';
import { Problem } from '../../../core/system/errors.ts';
import { listSome } from '../../../core/text/shape.ts';
import { save } from '../save.ts';
import { writeTurn } from '../turn/record-turn.ts';
import { forgetTurn } from '../turn/turns.ts';
import type { WorkSpan } from '../turn/work-spans.ts';
import { capture } from '../worktree/capture.ts';
import { checkOut } from '../worktree/check-out.ts';
import type { Worktree } from '../worktree/worktree.ts';
import { assertKept, takeBack } from './session-work.ts';

/** Takes a session's spans back in the working tree, and saves that as a session of its own, which can be undone in turn. */
export async function undo(worktree: Worktree, id: string, spans: WorkSpan[]) {
  const { workspace } = worktree;
  const refuse = (why: string) => new Problem(`Cannot undo session ${shortId(id)}: ${why} Nothing was changed.`);
  const captured = await capture(worktree);
  const branch = spans.at(-1)?.branch;
  const operation = operationInProgress(worktree.repo) ?? (captured.paths.some(({ unmerged }) => unmerged) && 'merge');
  if (operation) throw refuse(`a ${operation} is in progress.`);
  if (branch !== captured.branch && spans.at(-1)?.dir === workspace.project.dir) {
    throw refuse(
      `it worked on ${branch ?? 'a detached HEAD'}, and you are on ${captured.branch ?? 'a detached HEAD'}.`,
    );
  }
  await assertKept(worktree, id, spans);

  const { tree, conflicts } = await takeBack(worktree, spans, captured.tree);
  if (conflicts.length > 0) {
    throw refuse(
      `later edits to ${listSome(conflicts.map(readable))} conflict with it. See its work with "belay diff ${shortId(id)}".`,
    );
  }
  const done = await checkOut(worktree, captured, tree, `undoing ${shortId(id)}`);
  if (!done) return undefined;

  const session = randomUUID();
  writeTurn(workspace, session, captured);
  const { stored } = await save(worktree, { session, label: `undo ${shortId(id)}: ` });
  forgetTurn(workspace, session);
  return { session, changes: done.changes, stored };
}
