// Work can wait for its commit across Stops and turns, and the last words and checks are then not always about it.
import type { Verification } from '../../../core/journal/entry.ts';
import type { Turn } from '../../../core/ownership/turns.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { redactorFor } from '../../../core/secrets/redact.ts';
import { commitLineOf, summaryOfClosing } from './closing-words.ts';
import { subjectsFor } from './subjects.ts';

/** The words that the subject may come from. `isNew` says whether there is work since the last save. */
export function wordsFor(turn: Turn | undefined, closing: string, isNew: boolean): string {
  const named = turn?.named;
  if (commitLineOf(closing)?.kind === 'subject') return closing;
  if (!named) return isNew ? closing : '';
  const stillFits = !isNew || named.turn === turn.started;
  return stillFits && named.subject ? `Commit: ${named.subject}` : '';
}

/** What to remember for the commit that is still to come. */
export function nameOfWork({ config, project }: Workspace, turn: Turn | undefined, closing: string): Turn['named'] {
  const describesIt = commitLineOf(closing)?.kind === 'subject' || summaryOfClosing(closing);
  const [subject] = describesIt
    ? subjectsFor({ closing, changes: [], prefix: config.commit.prefix, recent: [] }, redactorFor(project))
    : [];
  return turn && { subject, turn: turn.started };
}

/** The gate does not check the same work twice, so its result holds for as long as the working tree is the same. */
export function resultFor(
  turn: Turn | undefined,
  result: Verification | undefined,
  tree: string,
): Verification | undefined {
  return result === 'not run' && turn?.checked?.tree === tree ? turn.checked.result : result;
}
