import { KILLED } from '../journal/entry.ts';
import { readJournal } from '../journal/journal.ts';
import { isRunning, lifeOf } from '../session/life.ts';
import { Session } from '../session/session.ts';
import type { System } from '../system/system.ts';
import { count } from '../text/units.ts';
import { Activity, slot, type Day, type Fault, type HookTime, type ToolUse } from './activity.ts';
import { addToStory, isFailing, newStory, type Story } from './story.ts';

export interface SessionReport extends Story {
  running: boolean;
  /** Why someone should look at it. Empty when all is well. */
  attention: string[];
}

export interface Report {
  since: number;
  until: number;
  /** Those that need attention come first, and otherwise the newest. */
  sessions: SessionReport[];
  faults: Fault[];
  tools: ToolUse[];
  hooks: HookTime[];
  days: Day[];
}

export function buildReport(system: System, since: number): Report {
  const stories = new Map<string, Story>();
  const activity = new Activity();
  for (const entry of readJournal(system.places, 'events', since)) {
    activity.add(entry);
    // The launcher may know of no session when it records a fault.
    if (!entry.session) continue;
    const story = slot(stories, entry.session, () => newStory(entry));
    addToStory(story, entry);
  }
  const sessions = [...stories.values()]
    .map((story) => conclude(story, system))
    .sort((a, b) => Number(needsAttention(b)) - Number(needsAttention(a)) || b.from - a.from);
  const until = system.now();
  const totals = { faults: activity.faults(), tools: activity.tools(), hooks: activity.hooks() };
  return { since, until, sessions, ...totals, days: activity.days(until) };
}

export function needsAttention({ attention }: SessionReport): boolean {
  return attention.length > 0;
}

/** A session that was killed has no ending in the journal until the next one starts. */
function conclude(story: Story, { places, now }: System): SessionReport {
  const life = story.ending ? undefined : lifeOf(new Session(places, story.session));
  const running = isRunning(life, now());
  const killed = life?.client && !life.ended && !running;
  const told = killed ? { ...story, ending: { abnormal: true, detail: KILLED } } : story;
  return { ...told, running, attention: concerns(told) };
}

function concerns(story: Story): string[] {
  const { ending, verification, snapshot, held } = story;
  const heldBack = Object.keys(held).length;
  return [
    ending?.abnormal && ending.detail,
    isFailing(story) && `checks ${verification}`,
    snapshot && !snapshot.expected && 'work is in a snapshot, not on the branch',
    heldBack > 0 && `${count(heldBack, 'file')} held back`,
  ].filter((concern) => typeof concern === 'string');
}
