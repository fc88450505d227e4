import { join } from 'node:path';
import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { writeEntry } from '../../core/journal/journal.ts';
import { openWorkspace } from '../../core/project/workspace.ts';
import { lifeOf } from '../../core/session/life.ts';
import { Session, shortId } from '../../core/session/session.ts';
import { listFolder, statOf } from '../../core/system/files.ts';
import { withTilde } from '../../core/system/paths.ts';
import { dayOf, MINUTE, timeOf } from '../../core/text/units.ts';
import { snapshotOf, type Occasion } from './commit/commit-or-snapshot.ts';
import { updateHealth } from './health.ts';
import { skipSaving, tell } from './messages.ts';
import { otherWorktrees, saveOthers } from './other-worktrees.ts';
import { isUntouched, save, type Saved } from './save.ts';
import { turnRecorded } from './turn/activity.ts';
import { forgetTurn, readTurn, type Turn } from './turn/turns.ts';
import { capture } from './worktree/capture.ts';
import { shortCommit } from './worktree/snapshots.ts';
import { whyUnsavable, Worktree } from './worktree/worktree.ts';

/** The client gives these events a minute at most. */
const HOOK_SECONDS = 20;
/** The client's usual limit on a shell command, which leaves no trace while it runs. */
const TOOL_CALL = 2 * MINUTE;

interface Cut {
  ending?: string;
  unfinished?: string;
  retry?: boolean;
}

/** For an error or an Esc. These also come between turns, as during /compact, when what has changed is the person's. */
export async function saveAtBreak(hook: HookContext, how: Cut): Promise<Outcome> {
  await turnRecorded(hook.session);
  return isMidTurn(hook) ? saveCutShort(hook, how) : saveBetweenTurns(hook, 'between turns', how.unfinished);
}

/** Saves a turn that got no Stop. With `ending`, the next session is told how it ended and where its work is. */
export async function saveCutShort(hook: HookContext, { ending, ...how }: Cut): Promise<Outcome> {
  const commit = { ...hook.config.commit, timeout_seconds: Math.min(hook.config.commit.timeout_seconds, HOOK_SECONDS) };
  const hurried = { ...hook, config: { ...hook.config, commit } };
  const occasion: Occasion = { session: hook.session.id, verified: 'not run', ...how };
  const since = readTurn(hook, occasion.session)?.started ?? 0;
  const skipped = skipSaving(hook.session, hook);
  if (skipped) return combine(skipped, await saveOthers(hurried, occasion, since));

  using worktree = new Worktree(hurried);
  const saved = await save(worktree, occasion);
  if (ending) updateHealth(hook, () => ({ untold: describeEnding(hook, occasion.session, ending, saved) }));
  return combine(tell(hook, saved, hook.session), await saveOthers(hurried, occasion, since));
}

/** Whether the agent was still at work. Of a session whose start belay missed, that must be assumed. */
export function isMidTurn(hook: HookContext): boolean {
  const turns = [hook, ...otherWorktrees(hook)].flatMap((workspace) => readTurn(workspace, hook.session.id) ?? []);
  return turns.length > 0 ? turns.some(({ open }) => open) : !lifeOf(hook.session) && !whyUnsavable(hook);
}

/** After the last Stop, changes are the person's and get only a snapshot. Work that is owed to the branch is tried again. */
export async function saveBetweenTurns(hook: HookContext, label: string, unfinished?: string): Promise<Outcome> {
  if (whyUnsavable(hook) || hook.config.commit.mode === 'off') return {};
  using worktree = new Worktree(hook);
  const [captured, turn] = [await capture(worktree), readTurn(hook, hook.session.id)];
  if (isUntouched(captured, turn))
    return turn && turn.personsTree !== turn.startTree ? await saveCutShort(hook, { retry: true, unfinished }) : {};
  if (captured.changes.length > 0) await snapshotOf(worktree, captured, { label });
  return {};
}

export function forgetTurns(hook: HookContext): void {
  for (const workspace of [hook, ...otherWorktrees(hook)]) forgetTurn(workspace, hook.session.id);
}

/** Snapshots what a killed session left, and says so. */
export async function recover(hook: HookContext, { session, dir }: Turn): Promise<string | undefined> {
  const workspace = openWorkspace(hook, { ...hook.project, dir });
  if (whyUnsavable(workspace)) return undefined;
  using worktree = new Worktree(workspace);
  const diedAt = deathOf(new Session(hook.places, session));
  const saved = await save(worktree, { session, verified: 'not run', unfinished: 'the session was killed', diedAt });
  const { notes = [] } = tell(workspace, saved, new Session(hook.places, session));
  writeEntry(hook.places, { at: hook.now(), event: 'Recovery', session, project: hook.project.root, ms: 0, notes });
  const where =
    workspace.project.dir === hook.project.dir ? '' : ` in ${withTilde(workspace.project.dir, hook.places)}`;
  return describeEnding(hook, session, `was killed mid-turn${where}`, saved);
}

/** The latest that a killed session can have written anything. */
function deathOf(session: Session): number {
  const records = listFolder(session.folder).map((name) => join(session.folder, name));
  const signs = [session.folder, ...records, lifeOf(session)?.transcript ?? []].flat();
  return Math.max(...signs.map((path) => statOf(path)?.mtimeMs ?? 0)) + TOOL_CALL;
}

function describeEnding({ now }: HookContext, session: string, ending: string, { stored }: Saved): string {
  const id = shortId(session);
  const place =
    stored?.kind === 'committed'
      ? `committed on ${stored.branch} as`
      : 'still in the working tree, and safe in snapshot';
  const work = stored
    ? `Its work may be half done. It is ${place} ${shortCommit(stored.commit)}; see it with: belay diff ${id}`
    : 'It left nothing unsaved.';
  return `The last session (${id}, saved ${dayOf(now())} ${timeOf(now())}) ${ending}. ${work}`;
}
