import { basename } from 'node:path';
import type { Entry, Note } from '../../core/journal/entry.ts';
import { shortId } from '../../core/session/session.ts';
import type { Row } from '../../core/text/rows.ts';
import { joinLines, oneLine } from '../../core/text/shape.ts';
import { count, dateOf, latencyOf, timeOf } from '../../core/text/units.ts';
import { describeUsage } from './wording.ts';

/** A line for the event, and one below it for each note. */
export function logRows({ at, session, project, event, outcome, ms, notes }: Entry): Row[] {
  const heading = [`${dateOf(at)} ${timeOf(at)}`, shortId(session), basename(project), event, outcome];
  return [
    {
      text: [...heading, ...(ms > 0 ? [latencyOf(ms)] : [])].map((field) => oneLine(field) || '-').join('  '),
      indent: 4,
    },
    ...notes.flatMap((note) => [
      { lead: '  ', text: `${note.kind} ${oneLine(describeNote(note), 600)}`, indent: 4 },
      ...framesOf(note),
    ]),
  ];
}

function framesOf(note: Note): Row[] {
  return note.kind === 'fault' && note.stack
    ? note.stack.split(' ').map((frame) => ({ lead: '    at ', text: frame }))
    : [];
}

function describeNote(note: Note): string {
  if ('step' in note) return `${note.step}: ${note.detail}`;
  if ('rule' in note) return `${note.rule}: ${note.detail}`;
  if ('commit' in note) return `${note.commit.slice(0, 7)}, ${count(note.files, 'file')}: ${note.detail}`;
  switch (note.kind) {
    case 'held':
      return `${note.path}: ${note.detail}`;
    case 'own commits':
      return `up to ${note.to.slice(0, 7)}`;
    case 'unattended':
      return joinLines(
        [
          note.changed ? 'changed files' : 'changed nothing',
          note.asks && 'ended in a question',
          note.refused > 0 && `${note.refused} refused`,
        ],
        ', ',
      );
    case 'verified':
      return note.result;
    case 'ended':
      return note.abnormal ? `abnormally: ${note.detail}` : 'normally';
    case 'tool':
      return `${note.name}${note.failed ? ' failed' : ''}${note.ms === undefined ? '' : ` in ${latencyOf(note.ms)}`}`;
    case 'usage':
      return describeUsage(note);
  }
}
