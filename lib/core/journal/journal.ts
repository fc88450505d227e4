import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { redact, redactorFor, type Redactor } from '../secrets/redact.ts';
import { folderOf, pathsOf } from '../state/locate.ts';
import { RECORDS } from '../state/records.ts';
import { recordOf } from '../state/store.ts';
import { listFolder, statOf } from '../system/files.ts';
import type { Places } from '../system/system.ts';
import { oneLine } from '../text/shape.ts';
import { DAY, MEGABYTE } from '../text/units.ts';
import { outcomeOf, type Entry, type Note } from './entry.ts';

const KEEP_BYTES = 200 * MEGABYTE;

/**
 * A file a day for each. `faults` repeats the events that went wrong, so that a session start need not read them all,
 * and `verdicts` holds the bulky records for replay, so that a report need not.
 */
export type Stream = 'events' | 'faults' | 'verdicts';

/** `dir` is the worktree in use, whose own `.env` values are hidden too. */
export function writeEntry(places: Places, fields: Omit<Entry, 'outcome'>, dir = fields.project): void {
  const hide = fields.project ? redactorFor({ root: fields.project, dir }) : redact;
  const notes = fields.notes.map((note) => withoutSecrets(note, hide));
  const entry: Entry = { ...fields, outcome: outcomeOf(notes), notes };
  appendToJournal(places, 'events', entry);
  if (entry.outcome === 'fault') appendToJournal(places, 'faults', entry);
}

export function appendToJournal(places: Places, stream: Stream, record: { at: number }): void {
  dayFile(places, `${utcDate(record.at)}.${stream}`).append(record);
}

/** Oldest first, holding one day in memory at a time. */
export function* readJournal<T extends { at: number } = Entry>(
  places: Places,
  stream: Stream,
  since = 0,
): Generator<T> {
  for (const name of listFolder(folderOf(places, 'journal')).sort()) {
    if (!name.endsWith(`.${stream}.jsonl`) || name < utcDate(since)) continue;
    for (const record of dayFile<T>(places, basename(name, '.jsonl')).readLines()) if (record.at >= since) yield record;
  }
}

/** Drops what is too old, then the oldest verdicts and last the oldest events until the rest fits. */
export function pruneJournal(places: Places, now: number, keepBytes = KEEP_BYTES): void {
  const names = pathsOf(places, 'journal').map((path) => basename(path));
  const isVerdicts = (name: string) => Number(name.includes('.verdicts.'));
  let total = 0;
  for (const name of names.sort((a, b) => isVerdicts(a) - isVerdicts(b) || (a < b ? 1 : -1))) {
    const path = join(folderOf(places, 'journal'), name);
    total += statOf(path)?.size ?? 0;
    if (name < utcDate(now - RECORDS.journal.lasts * DAY) || total > keepBytes) rmSync(path, { force: true });
  }
}

function withoutSecrets(note: Note, hide: Redactor): Note {
  if (!('detail' in note)) return note;
  const detail = oneLine(hide(note.detail), 400);
  return note.kind === 'held' ? { ...note, detail, path: hide(note.path) } : { ...note, detail };
}

function utcDate(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

function dayFile<T extends object>(places: Places, name: string) {
  return recordOf<T>({ places }, 'journal', { name });
}
