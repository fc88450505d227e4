// Work can wait for its commit across Stops and turns, and the last words are then not always about it.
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
