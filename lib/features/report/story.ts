import {
  isFailing,
  replacesResult,
  STATE_FILE_STEP,
  type Entry,
  type Note,
  type Verification,
} from '../../core/journal/entry.ts';

type Saved = Omit<Extract<Note, { commit: string }>, 'kind'>;

/** What one session did, as far as the journal knows. */
export interface Story {
  session: string;
  project: string;
  /** Its id. Absent in entries from before there were several. */
  client?: string;
  from: number;
  to: number;
  /** Absent until it ends, and again once it is resumed. */
  ending?: { abnormal: boolean; detail: string };
  commits: Saved[];
  ownCommits: Extract<Note, { kind: 'own commits' }>[];
  /** Its last save in a worktree, if that went to a snapshot and not to the branch. */
  snapshot?: Saved;
  /** The worst of `checks`, which has each worktree's last result. */
  verification?: Verification;
  checks: Record<string, Verification>;
  sentBack: number;
  /** Why it was last sent back, or let go. */
  failure?: string;
  guarded: Extract<Note, { rule: string }>[];
  /** The cause, by path. */
  held: Record<string, string>;
  /** The files that have a private copy. */
  copied: string[];
  toolCalls: number;
  toolFailures: number;
  /** Tool calls that the client did not run, with nobody there to allow them. */
  refused: number;
  /** Absent unless a turn ended with nobody there. */
  unattended?: { changed: boolean; asks: boolean };
}

const WORST_FIRST: Verification[] = ['failed', 'timed out', 'not run', 'partial', 'passed'];

export function newStory({ session, project, at }: Entry): Story {
  const nothingYet = {
    commits: [],
    ownCommits: [],
    checks: {},
    refused: 0,
    sentBack: 0,
    guarded: [],
    held: {},
    copied: [],
    toolCalls: 0,
    toolFailures: 0,
  };
  return { session, project, from: at, to: at, ...nothingYet };
}

export function addToStory(story: Story, entry: Entry): void {
  story.client ??= entry.client;
  // An entry without a time of its own may have been written long after the session ended.
  if (entry.ms > 0) {
    story.to = Math.max(story.to, entry.at);
    if (entry.event === 'SessionStart') story.ending = undefined;
  }
  for (const note of entry.notes) addNote(story, note);
}

/** The worktree of its last commit, or else of its snapshot. One that the session was in comes first. */
export function worktreeOf({ commits, snapshot, project }: Story): string {
  const saves = snapshot ? [snapshot, ...commits] : commits;
  return (saves.findLast(({ elsewhere }) => !elsewhere) ?? saves.at(-1))?.dir ?? project;
}

function addNote(story: Story, note: Note): void {
  if ('rule' in note) story.guarded.push(note);
  if ('commit' in note) {
    const { kind, ...saved } = note;
    if (kind === 'committed') story.commits.push(saved);
    // A save in one worktree leaves the work in another's snapshot where it is.
    const isOther = story.snapshot && story.snapshot.dir !== saved.dir;
    if (kind === 'snapshot' && !(isOther && saved.expected)) story.snapshot = saved;
    else if (!isOther) story.snapshot = undefined;
  }
  switch (note.kind) {
    case 'tool':
      story.toolCalls++;
      story.toolFailures += Number(note.failed);
      break;
    case 'blocked':
    case 'told':
      if (note.step === STATE_FILE_STEP) break;
      if (note.kind === 'blocked') story.sentBack++;
      if (note.kind === 'blocked' || note.step === 'verify') story.failure = note.detail;
      break;
    case 'verified':
      addResult(story, note);
      break;
    case 'own commits':
      story.ownCommits.push(note);
      break;
    case 'unattended':
      story.refused += note.refused;
      story.unattended = {
        changed: note.changed || Boolean(story.unattended?.changed),
        // Sending the agent back does not answer its question.
        asks: note.asks || (note.afterBlock && Boolean(story.unattended?.asks)),
      };
      break;
    case 'copied':
      if (!story.copied.includes(note.detail)) story.copied.push(note.detail);
      break;
    case 'held':
      story.held[note.path] = note.detail;
      break;
    case 'ended':
      story.ending = { abnormal: note.abnormal, detail: note.detail };
      break;
    default:
  }
}

function addResult(story: Story, note: Extract<Note, { kind: 'verified' }>): void {
  const { result, cleared, detail, dir = '' } = note;
  if (replacesResult(note, story.checks[dir])) story.checks[dir] = result;
  story.verification = WORST_FIRST.find((each) => Object.values(story.checks).includes(each));
  if (cleared && !isFailing(story.verification)) story.failure = detail;
}
