// When each tool call of a session ran, and what it could change.
import { Session } from '../session/session.ts';
import { LOG_START, type Bookmark } from '../state/store.ts';
import { shortHash } from '../text/hash.ts';
import { MINUTE } from '../text/units.ts';
import { Timeline, type Call, type CallBegin, type CallEvent } from './timeline.ts';

/** Beside a person, a background task that runs for longer, or that has to be stopped, is taken for a server. */
const LONGEST_JOB = 30 * MINUTE;

/** A night is one turn, and its log is read after every call, so a worker reads only what is new. By the log's path. */
const known = new Map<string, { timeline: Timeline; bookmark: Bookmark }>();
const MOST_KNOWN = 8;

export function noteCall(session: Session, event: CallEvent): void {
  // An argument that looks like a file's name may be a password.
  const hidden = 'reach' in event && {
    reach: { ...event.reach, mentions: event.reach.mentions?.map((path) => shortHash(path)) },
  };
  logOf(session).append({ ...event, ...hidden });
}

/** `until` is the latest that a session which is gone can have been at work. */
export function callsOf(
  session: Session,
  now: number,
  { attended = true, until }: { attended?: boolean; until?: number } = {},
): Call[] {
  const timeline = timelineOf(session);
  if (until !== undefined) {
    // The cut is no line of the log, so the next reader starts afresh.
    known.delete(logOf(session).path);
    timeline.add({ kind: 'cut', at: until });
  }
  return timeline.calls().map((call) => {
    const { from, to, outlived, completed } = call;
    if (outlived === undefined || !attended) return call;
    const isServer = Math.min(to, now) - from > LONGEST_JOB || (to < Infinity && !completed);
    if (isServer) return { ...call, to: outlived, open: false };
    return to === Infinity ? { ...call, doubtfulFrom: outlived } : call;
  });
}

/** For the start of a turn, when all that the earlier calls changed has been seen. A running task keeps the log. */
export function forgetCalls(session: Session, now: number): void {
  const calls = callsOf(session, now);
  if (calls.some(({ to }) => to > now)) return;
  if (calls.length > 0)
    earlierTurnsOf(session).append({ calls: calls.map((call) => ({ ...call, mentions: undefined })) });
  logOf(session).remove();
}

/** Those of all its turns that are known to have run. It is much to read, and only a destructive call needs it. */
export function allCallsOf(session: Session, now: number): Call[] {
  const earlier = earlierTurnsOf(session)
    .readLines()
    .flatMap(({ calls }) => calls);
  return [...earlier, ...callsOf(session, now).filter(({ open }) => !open)];
}

function earlierTurnsOf(session: Session) {
  return session.memo<{ calls: Call[] }>('earlier-calls');
}

/** The calls that began and have not ended. For a session at rest, they were refused. */
export function unendedCalls(session: Session): CallBegin[] {
  return [...timelineOf(session).unended.values()];
}

/** The background tasks that were running at the session's last rest. */
export function lingeringTasks(session: Session): string[] {
  return timelineOf(session).lastRest?.runningTasks ?? [];
}

export function awaitsSubagents(session: Session): boolean {
  return Boolean(timelineOf(session).lastRest?.subagentsWorking);
}

function timelineOf(session: Session): Timeline {
  const log = logOf(session);
  const { timeline, bookmark } = known.get(log.path) ?? { timeline: new Timeline(session.id), bookmark: LOG_START };
  const read = log.readOn(bookmark);
  known.delete(log.path);
  if (!read) return timelineOf(session);
  for (const event of read.added) timeline.add(event);
  known.set(log.path, { timeline, bookmark: read.bookmark });
  for (const path of [...known.keys()].slice(0, -MOST_KNOWN)) known.delete(path);
  return timeline;
}

function logOf(session: Session) {
  return session.record<CallEvent>('calls');
}
