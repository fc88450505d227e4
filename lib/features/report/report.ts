import { join } from 'node:path';
import { describeObstacle } from '../../core/git/obstacle.ts';
import { KILLED } from '../../core/journal/entry.ts';
import { readJournal } from '../../core/journal/journal.ts';
import { findProject } from '../../core/project/project.ts';
import { openWorkspace } from '../../core/project/workspace.ts';
import { pauseIn } from '../../core/saving/standing-obstacle.ts';
import { isRunning, lifeOf } from '../../core/session/life.ts';
import { Session } from '../../core/session/session.ts';
import { lstatOf, statOf } from '../../core/system/files.ts';
import type { System } from '../../core/system/system.ts';
import { mapLimited } from '../../core/system/waiting.ts';
import { listSome } from '../../core/text/shape.ts';
import { Activity, slot, type Day, type Fault, type HookTime, type ToolUse } from './activity.ts';
import { addToStory, isFailing, newStory, worktreeOf, type Story } from './story.ts';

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
  /** The worktrees of those sessions in which belay now takes only snapshots. */
  pauses: { dir: string; why: string }[];
  faults: Fault[];
  tools: ToolUse[];
  hooks: HookTime[];
  days: Day[];
}

export async function buildReport(system: System, since: number): Promise<Report> {
  const stories = new Map<string, Story>();
  const activity = new Activity();
  for (const entry of readJournal(system.places, 'events', since)) {
    activity.add(entry);
    // The launcher may know of no session when it records a fault.
    if (!entry.session) continue;
    const story = slot(stories, entry.session, () => newStory(entry));
    addToStory(story, entry);
  }
  const latest = new Map(
    [...stories.values()]
      .filter(hasSaved)
      .sort((a, b) => a.to - b.to)
      .map((story) => [story.project, story]),
  );
  const sessions = [...stories.values()]
    .map((story) => conclude(story, system, stillHeld(story, latest.get(story.project))))
    .sort((a, b) => Number(needsAttention(b)) - Number(needsAttention(a)) || b.from - a.from);
  const until = system.now();
  const totals = { faults: activity.faults(), tools: activity.tools(), hooks: activity.hooks() };
  return { since, until, sessions, pauses: await pausesOf(system, sessions), ...totals, days: activity.days(until) };
}

export function needsAttention({ attention }: SessionReport): boolean {
  return attention.length > 0;
}

async function pausesOf(system: System, stories: Story[]): Promise<Report['pauses']> {
  const dirs = new Set(stories.map(worktreeOf).filter(Boolean));
  const pauses = await mapLimited([...dirs], 4, async (dir) => {
    const project = statOf(dir) && findProject(system.places, dir);
    const pause = project && (await pauseIn(openWorkspace(system, project)));
    return pause ? { dir, why: describeObstacle(pause) } : [];
  });
  return pauses.flat();
}

/** A session that was killed has no ending in the journal until the next one starts. */
function conclude(story: Story, { places, now }: System, held: string[]): SessionReport {
  const life = story.ending ? undefined : lifeOf(new Session(places, story.session));
  const running = isRunning(life, now());
  const killed = life?.client && !life.ended && !running;
  const told = killed ? { ...story, ending: { abnormal: true, detail: KILLED } } : story;
  return { ...told, running, attention: concerns(told, held) };
}

function hasSaved({ commits, snapshot, held }: Story): boolean {
  return commits.length > 0 || snapshot !== undefined || Object.keys(held).length > 0;
}

/** Each session names all that it holds back, so only a project's latest can still call for attention. */
function stillHeld(story: Story, latest: Story | undefined): string[] {
  const dir = worktreeOf(story);
  const isGone = (path: string) => statOf(dir) && !lstatOf(join(dir, path)) && !story.held[path]?.includes('sealed');
  return story === latest ? Object.keys(story.held).filter((path) => !isGone(path)) : [];
}

function concerns(story: Story, held: string[]): string[] {
  const { ending, verification, snapshot } = story;
  return [
    ending?.abnormal && ending.detail,
    isFailing(story) && `checks ${verification}`,
    snapshot && !snapshot.expected && 'work is in a snapshot, not on the branch',
    held.length > 0 && `held back: ${listSome(held)}`,
  ].filter((concern) => typeof concern === 'string');
}
