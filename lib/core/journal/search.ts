import { basename } from 'node:path';
import { isMeantBy } from '../session/session.ts';
import type { Places } from '../system/system.ts';
import type { Entry } from './entry.ts';
import { readJournal } from './journal.ts';

export interface Query {
  /** The start of an id. */
  session?: string;
  /** A project's folder, or just its name. */
  project?: string;
  event?: string;
  outcome?: string;
  since?: number;
  until?: number;
}

/** Oldest first. */
export function* searchJournal(places: Places, query: Query): Generator<Entry> {
  for (const entry of readJournal(places, 'events', query.since)) if (matches(entry, query)) yield entry;
}

function matches(entry: Entry, { session = '', project, event, outcome, until = Infinity }: Query): boolean {
  return (
    entry.at < until &&
    isMeantBy(session, entry.session) &&
    (!project || project === entry.project || project === basename(entry.project)) &&
    (!event || event === entry.event) &&
    // A Stop that committed is found as "committed" even when it also held a file back.
    (!outcome || outcome === entry.outcome || entry.notes.some(({ kind }) => kind === outcome))
  );
}
