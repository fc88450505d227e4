import { clientWithId, DEFAULT_CLIENT } from '../../core/host/clients.ts';
import { totalTokens } from '../../core/journal/entry.ts';
import { withTilde } from '../../core/system/paths.ts';
import type { Places } from '../../core/system/system.ts';
import { fitRows, type Row } from '../../core/text/rows.ts';
import { joinLines, oneLine } from '../../core/text/shape.ts';
import { count, DAY, dayOf, dollars, latencyOf, roughly, timeOf, withCommas } from '../../core/text/units.ts';
import type { Day, Fault } from './activity.ts';
import { hasSaved } from './attention.ts';
import { nameOf, renderSession } from './render-session.ts';
import { needsAttention, type Report, type SessionReport } from './report.ts';
import { times } from './wording.ts';

/** Of each list, unless all are asked for. */
const MOST_LISTED = 20;
const CHART = { fromPeriod: 2 * DAY, days: 31, width: 30, labels: 38 };
/** Longer lines are hard to read, however wide the terminal. */
const WIDEST = 100;

/** Plain text without colour or box drawing, since it is read in cron mail as often as in a terminal. */
export function renderReport(report: Report, places: Places, { all = false, width = 80 } = {}): string {
  const { since, until, faults, days } = report;
  const sessions = report.sessions.filter((session) => !wasUnused(session));
  const some = <T>(items: T[], render: (item: T) => Row[], noun: string) => {
    const left = all ? 0 : items.length - MOST_LISTED;
    if (left <= 0) return items.map(render);
    return [
      ...items.slice(0, MOST_LISTED).map(render),
      [{ text: `${count(left, `more ${noun}`)}. To list all, add: --all` }],
    ];
  };
  const attention = [
    ...some(sessions.filter(needsAttention), describeConcerns, 'session'),
    ...report.pauses.map(({ dir, why }) => bullet(`${withTilde(dir, places)}: ${why}`)),
    ...some(faults, describeFault, 'fault'),
  ].flat();
  const namesClients = sessions.some(({ client }) => clientWithId(client) !== DEFAULT_CLIENT);
  const paragraphs = [
    [{ text: `belay report since ${dayOf(since)} ${timeOf(since)}` }, { text: summarise(sessions) }],
    attention.length > 0
      ? [{ text: 'Needs attention' }, ...attention]
      : sessions.length > 0
        ? [{ text: 'Nothing needs attention.' }]
        : [],
    until - since > CHART.fromPeriod
      ? chart(days.slice(-CHART.days), Math.max(1, Math.min(CHART.width, width - CHART.labels)))
      : [],
    ...some(sessions, (session) => renderSession(session, places, namesClients), 'session'),
    describeActivity(report),
  ];
  return joinLines(
    paragraphs.map((rows) => fitRows(rows, Math.min(width, WIDEST))),
    '\n\n',
  );
}

/** The client was opened and closed again, as to approve hooks or to resume another session. */
function wasUnused(session: SessionReport): boolean {
  const { ending, asked, tokens, toolCalls, guarded, log } = session;
  const traces = asked.length + toolCalls + guarded.length + log.length + (tokens ? totalTokens(tokens) : 0);
  return Boolean(ending) && traces === 0 && !hasSaved(session) && !needsAttention(session);
}

function summarise(sessions: SessionReport[]): string {
  if (sessions.length === 0) return 'No sessions. If there should have been one, run: belay doctor';
  const sum = (amount: (session: SessionReport) => number) => sessions.reduce((total, one) => total + amount(one), 0);
  const projects = new Set(sessions.map(({ project }) => project)).size;
  const unpriced = sum(({ costUsd }) => Number(costUsd === undefined));
  const cost = `${dollars(sum(({ costUsd = 0 }) => costUsd))}${unpriced > 0 ? ` (cost of ${unpriced} unknown)` : ''}`;
  const totals = [
    count(
      sum(({ log }) => log.length),
      'commit',
    ),
    sessions.some(({ tokens }) => tokens) &&
      `${roughly(sum(({ tokens }) => (tokens ? totalTokens(tokens) : 0)))} tokens`,
    unpriced === sessions.length ? 'cost unknown' : cost,
  ];
  return `${count(sessions.length, 'session')} in ${count(projects, 'project')}: ${joinLines(totals, ', ')}`;
}

function bullet(text: string): Row[] {
  return [{ lead: '  - ', text: oneLine(text, 600) }];
}

function describeConcerns(session: SessionReport): Row[] {
  return bullet(`${nameOf(session)}: ${session.attention.join('; ')}`);
}

function describeFault(fault: Fault): Row[] {
  const when = `${fault.times > 1 ? 'last ' : ''}on ${dayOf(fault.last)} ${timeOf(fault.last)}`;
  return bullet(`belay's ${fault.step} step failed ${times(fault.times)}, ${when}: ${fault.detail}`);
}

function chart(days: Day[], width: number): Row[] {
  if (days.length === 0) return [];
  const most = Math.max(1, ...days.map(({ toolCalls }) => toolCalls));
  const rows = days.map(({ start, toolCalls, commits }) => {
    const bar = '#'.repeat(Math.ceil((toolCalls / most) * width)).padEnd(width);
    const amount = withCommas(toolCalls).padStart(withCommas(most).length);
    return {
      lead: '  ',
      text: `${dayOf(start)}  ${bar}  ${amount}${commits > 0 ? `, ${count(commits, 'commit')}` : ''}`,
    };
  });
  return [{ text: 'Tool calls by day' }, ...rows];
}

function describeActivity({ tools, hooks, faults }: Report): Row[] {
  const uses = tools.slice(0, 4).map(({ name, calls, failures, ms }) => {
    const details = joinLines([ms > 0 && latencyOf(ms), failures > 0 && `${withCommas(failures)} failed`], ', ');
    return `${oneLine(name, 40)} ${withCommas(calls)}${details && ` (${details})`}`;
  });
  const events = hooks.reduce((total, { calls }) => total + calls, 0);
  const failures = faults.reduce((total, fault) => total + fault.times, 0);
  const medians = hooks.slice(0, 4).map(({ event, medianMs }) => `${event} ${latencyOf(medianMs)}`);
  const health = `${count(events, 'event')}, ${count(failures, 'fault')}. Median times: ${medians.join(', ')}`;
  return [
    { lead: 'Tools: ', text: uses.join(', ') },
    { lead: 'Hooks: ', text: events > 0 ? health : '' },
  ].filter(({ text }) => text);
}
