import { KILLED, type Tokens } from '../../core/journal/entry.ts';
import { readJournal } from '../../core/journal/journal.ts';
import { readLedger } from '../../core/ownership/ledger.ts';
import { readTurn, worktreesEntered } from '../../core/ownership/turns.ts';
import { ownFiles } from '../../core/ownership/uncommitted.ts';
import { findProject } from '../../core/project/project.ts';
import { configOf, openWorkspace } from '../../core/project/workspace.ts';
import { readHandover } from '../../core/session/handover.ts';
import { isRunning, lifeOf, wasKilled } from '../../core/session/life.ts';
import { Session } from '../../core/session/session.ts';
import { howMuchUndone, type Undone } from '../../core/session/undone.ts';
import { statOf } from '../../core/system/files.ts';
import type { System } from '../../core/system/system.ts';
import { mapLimited } from '../../core/system/waiting.ts';
import { Activity, slot, type Day, type Fault, type HookTime, type ToolUse } from './activity.ts';
import { concernsOf, hasSaved, pausesOf } from './attention.ts';
import { isSnapshotCommitted, ownCommitsOf, subjectsOf, type Logged } from './from-git.ts';
import { spentIn, type Usage } from './spending.ts';
import { addToStory, newStory, type Story } from './story.ts';

export interface SessionReport extends Story {
  running: boolean;
  /** Excerpts of its requests in the period, and of its last words. */
  asked: string[];
  said?: string;
  /** belay's commits and the agent's own, oldest first. */
  log: Logged[];
  snapshotCommitted: boolean;
  /** The files of a turn that has had no save, since it goes on or was killed. */
  unsaved: number;
  /** How much of its work `belay undo` has taken back. */
  undone?: Undone;
  /** Within the period. */
  tokens?: Tokens;
  costUsd?: number;
  /** Why someone should look at it. Empty when all is well. */
  attention: string[];
}

export interface Report {
  since: number;
  until: number;
  /** Those that need attention come first, and otherwise the newest. */
  sessions: SessionReport[];
  /** The worktrees of those sessions that are paused, or wait for `belay trust`. */
  pauses: { dir: string; why: string }[];
  faults: Fault[];
  tools: ToolUse[];
  hooks: HookTime[];
  days: Day[];
}

export async function buildReport(system: System, since: number): Promise<Report> {
  const stories = new Map<string, Story>();
  const usage = new Map<string, Usage[]>();
  const activity = new Activity();
  for (const entry of readJournal(system.places, 'events', since)) {
    activity.add(entry);
    // The launcher may know of no session when it records a fault.
    if (!entry.session) continue;
    const story = slot(stories, entry.session, () => newStory(entry));
    addToStory(story, entry);
    for (const note of entry.notes) if (note.kind === 'usage') slot(usage, entry.session, () => []).push(note);
  }
  const latest = new Map(
    [...stories.values()]
      .filter(hasSaved)
      .sort((a, b) => a.to - b.to)
      .map((story) => [story.project, story]),
  );
  const subjects = await subjectsOf(system, [...stories.values()]);
  const sessions = await mapLimited([...stories.values()], 4, async (told): Promise<SessionReport> => {
    const story = { ...withEnding(told, system), snapshotCommitted: await isSnapshotCommitted(system, told) };
    const made = story.commits.map(({ commit }) => subjects.get(commit) ?? { commit, subject: '', at: 0 });
    return {
      ...story,
      ...wordsOf(story, system, since),
      ...spentIn(usage.get(story.session) ?? []),
      log: [...(await ownCommitsOf(system, story)), ...made].sort((a, b) => a.at - b.at),
      unsaved: told.ending ? 0 : countUnsaved(system, story.session),
      undone: howMuchUndone(system.places, story.session),
      attention: concernsOf(system, story, latest.get(story.project)),
    };
  });
  sessions.sort((a, b) => Number(needsAttention(b)) - Number(needsAttention(a)) || b.from - a.from);
  const until = system.now();
  const totals = { faults: activity.faults(), tools: activity.tools(), hooks: activity.hooks() };
  return { since, until, sessions, pauses: await pausesOf(system, sessions), ...totals, days: activity.days(until) };
}

export function needsAttention({ attention }: SessionReport): boolean {
  return attention.length > 0;
}

/** A session that was killed has no ending in the journal until the next one starts. */
function withEnding(story: Story, { places, now }: System): Story & { running: boolean } {
  const life = story.ending ? undefined : lifeOf(new Session(places, story.session));
  const running = isRunning(life, now());
  const killed = wasKilled(life, now());
  return { ...story, ...(killed && { ending: { abnormal: true, detail: KILLED } }), running };
}

function countUnsaved(system: System, session: string): number {
  return worktreesEntered(new Session(system.places, session)).flatMap((dir) => {
    const project = statOf(dir) && findProject(system.places, dir);
    const workspace = project && openWorkspace(system, project);
    const ledger = workspace && readTurn(workspace, session)?.open && readLedger(workspace);
    return ledger ? ownFiles(ledger, session) : [];
  }).length;
}

function wordsOf(
  { session, project: root }: Story,
  system: System,
  since: number,
): Pick<SessionReport, 'asked' | 'said'> {
  if (!root) return { asked: [] };
  const scope = { ...system, project: { root, dir: root }, config: configOf(system.places, root) };
  const turns = readHandover(scope, session)?.turns ?? [];
  // A turn that began before the period may have run into it.
  const shown = turns.filter(({ at }, index) => at >= since || index === turns.length - 1);
  return { asked: shown.flatMap(({ asked }) => asked ?? []), said: turns.at(-1)?.said };
}
