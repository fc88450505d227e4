import { EVENT_NAMES } from '../../../core/host/events.ts';
import { OUTCOMES, OWN_EVENTS } from '../../../core/journal/entry.ts';
import { searchJournal } from '../../../core/journal/search.ts';
import { findProject } from '../../../core/project/project.ts';
import { realPath } from '../../../core/system/files.ts';
import { expandPath } from '../../../core/system/paths.ts';
import { fitRows } from '../../../core/text/rows.ts';
import { count } from '../../../core/text/units.ts';
import { logRows } from '../../../features/report/log-lines.ts';
import { UsageError, type Cli, type Command } from '../command.ts';
import { momentOption } from '../moment-option.ts';

type Options = Partial<Record<'session' | 'project' | 'event' | 'outcome' | 'since' | 'until' | 'limit', string>>;

export const log: Command<Options> = {
  usage: 'log',
  summary: 'list the events in the journal, newest last',
  example: 'belay log --project . --outcome denied --since 7d',
  options: {
    '--session <id>': 'only this session; the start of its id will do',
    '--project <folder>': "only this project, by its path or its folder's name",
    '--event <name>': 'only this hook event, such as Stop',
    '--outcome <outcome>': `only one of: ${OUTCOMES.join(', ')}`,
    '--since <time>': 'from this time on: 12h, 7d, yesterday, 2027-01-02',
    '--until <time>': 'before this time',
    '--limit <count>': 'how many of the newest to list, or 0 for all (default: 50)',
  },
  run(cli, _, { session, project, event, outcome, since, until, limit = '50' }) {
    if (!/^\d+$/.test(limit)) throw new UsageError(`--limit takes a whole number, not "${limit}".`);
    const found = [
      ...searchJournal(cli.places, {
        session,
        project: project && projectMeant(cli, project),
        event: event && oneOf('--event', event, [...EVENT_NAMES, ...OWN_EVENTS]),
        outcome: outcome && oneOf('--outcome', outcome, OUTCOMES),
        since: since === undefined ? undefined : momentOption('--since', since, cli.now()),
        until: until === undefined ? undefined : momentOption('--until', until, cli.now()),
      }),
    ];
    const shown = found.slice(-Number(limit));
    const left = found.length - shown.length;
    const more = left > 0 ? [{ text: `${count(left, 'earlier event')} not shown. To list all, add: --limit 0` }] : [];
    const text = fitRows([...more, ...shown.flatMap(logRows)], cli.columns);
    return { text: text || 'No events match.', data: shown };
  },
};

function projectMeant({ cwd, places }: Cli, text: string): string {
  if (!/\/|^(\.\.?|~)$/.test(text)) return text;
  const folder = expandPath(text, cwd, places);
  return findProject(places, folder)?.root ?? realPath(folder);
}

function oneOf(flag: string, text: string, known: readonly string[]): string {
  const match = known.find((name) => name.toLowerCase() === text.toLowerCase());
  if (!match) throw new UsageError(`${flag} takes one of ${known.join(', ')}, not "${text}".`);
  return match;
}
