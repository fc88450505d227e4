import { totalTokens, type Entry, type Note, type Tokens, type Verification } from '../../core/journal/entry.ts';

type Saved = Omit<Extract<Note, { commit: string }>, 'kind'>;

/** What one session did, as far as the journal knows. */
export interface Story {
  session: string;
  project: string;
  from: number;
  to: number;
  /** Absent until it ends, and again once it is resumed. */
  ending?: { abnormal: boolean; detail: string };
  commits: Saved[];
  /** Its last save, if that went to a snapshot and not to the branch. */
  snapshot?: Saved;
  verification?: Verification;
  sentBack: number;
  /** Why it was last sent back, or let go. */
  failure?: string;
  guarded: Extract<Note, { rule: string }>[];
  /** The cause, by path. */
  held: Record<string, string>;
  toolCalls: number;
  toolFailures: number;
  tokens?: Tokens;
  costUsd?: number;
}

export function newStory({ session, project, at }: Entry): Story {
  const nothingYet = { commits: [], sentBack: 0, guarded: [], held: {}, toolCalls: 0, toolFailures: 0 };
  return { session, project, from: at, to: at, ...nothingYet };
}

export function addToStory(story: Story, entry: Entry): void {
  // An entry without a time of its own may have been written long after the session ended.
  if (entry.ms > 0) {
    story.to = Math.max(story.to, entry.at);
    if (entry.event === 'SessionStart') story.ending = undefined;
  }
  for (const note of entry.notes) addNote(story, note);
}

/** The worktree of its last commit, or else of its snapshot. */
export function worktreeOf({ commits, snapshot, project }: Story): string {
  return (commits.at(-1) ?? snapshot)?.dir ?? project;
}

export function isFailing({ verification }: Story): boolean {
  return verification === 'failed' || verification === 'timed out';
}

function addNote(story: Story, note: Note): void {
  if ('rule' in note) story.guarded.push(note);
  if ('commit' in note) {
    const { kind, ...saved } = note;
    if (kind === 'committed') story.commits.push(saved);
    story.snapshot = kind === 'snapshot' ? saved : undefined;
  }
  switch (note.kind) {
    case 'tool':
      story.toolCalls++;
      story.toolFailures += Number(note.failed);
      break;
    case 'blocked':
    case 'told':
      if (note.kind === 'blocked') story.sentBack++;
      if (note.kind === 'blocked' || note.step === 'verify') story.failure = note.detail;
      break;
    case 'verified':
      // Saving more without checking it does not make a failure go away.
      if (note.result !== 'not run' || note.cleared || !isFailing(story)) story.verification = note.result;
      if (note.cleared) story.failure = note.detail;
      break;
    case 'held':
      story.held[note.path] = note.detail;
      break;
    case 'ended':
      story.ending = { abnormal: note.abnormal, detail: note.detail };
      break;
    case 'usage':
      addUsage(story, note);
      break;
    default:
  }
}

/** The last Stop's totals can reach the journal after SessionEnd's, which alone have the cost. */
function addUsage(story: Story, { tokens, costUsd }: Extract<Note, { kind: 'usage' }>): void {
  const growth = totalTokens(tokens) - (story.tokens ? totalTokens(story.tokens) : -1);
  if (growth > 0 || (growth === 0 && costUsd !== undefined)) Object.assign(story, { tokens, costUsd });
}
