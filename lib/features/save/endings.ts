import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { writeEntry } from '../../core/journal/journal.ts';
import { noteCall } from '../../core/ownership/calls.ts';
import { FILE_TIME_LAG } from '../../core/ownership/claims.ts';
import { writeLedger } from '../../core/ownership/ledger.ts';
import { forgetTurn, readTurn, type Turn } from '../../core/ownership/turns.ts';
import { changedByOthers } from '../../core/ownership/uncommitted.ts';
import { openWorkspace } from '../../core/project/workspace.ts';
import { readHealth, updateHealth } from '../../core/saving/health.ts';
import { Session, shortId } from '../../core/session/session.ts';
import { withTilde } from '../../core/system/paths.ts';
import { shortCommit } from '../../core/text/shape.ts';
import { dayOf, timeOf } from '../../core/text/units.ts';
import { snapshotOf, type Occasion } from './commit/commit-or-snapshot.ts';
import { withMutex } from './locks/mutex.ts';
import { skipSaving, tell } from './messages.ts';
import { otherWorktrees, saveOthers } from './other-worktrees.ts';
import { save, type Saved } from './save.ts';
import { look } from './turn/look.ts';
import { recordWorkSpans } from './turn/work-spans.ts';
import { whyUnsavable, Worktree } from './worktree/worktree.ts';

/** The client gives these events a minute at most. */
const HOOK_SECONDS = 20;

interface Cut {
  ending?: string;
  unfinished?: string;
  retry?: boolean;
}

/** For an error or an Esc. These also come between turns, as during /compact, when what has changed is the person's. */
export async function saveAtBreak(hook: HookContext, how: Cut, runningTasks?: string[]): Promise<Outcome> {
  noteCall(hook.session, { kind: 'rest', at: hook.now(), runningTasks });
  return isMidTurn(hook) ? saveCutShort(hook, how) : saveBetweenTurns(hook, 'between turns', how.unfinished);
}

/** Saves a turn that got no Stop. With `ending`, the next session is told how it ended and where its work is. */
export async function saveCutShort(hook: HookContext, { ending, ...how }: Cut): Promise<Outcome> {
  const commit = { ...hook.config.commit, timeout_seconds: Math.min(hook.config.commit.timeout_seconds, HOOK_SECONDS) };
  const hurried = { ...hook, config: { ...hook.config, commit } };
  const occasion: Occasion = { session: hook.session.id, verified: 'not run', ...how };
  const skipped = skipSaving(hook.session, hook);
  if (skipped) return combine(skipped, await saveOthers(hurried, occasion));

  using worktree = new Worktree(hurried);
  const saved = await save(worktree, occasion);
  if (ending) updateHealth(hook, () => ({ untold: describeEnding(hook, occasion.session, ending, saved) }));
  return combine(tell(hook, saved, hook.session), await saveOthers(hurried, occasion));
}

export function isMidTurn(hook: HookContext): boolean {
  return [hook, ...otherWorktrees(hook)].some((workspace) => readTurn(workspace, hook.session.id)?.open);
}

/** Work that is owed to the branch is tried again. Changes since the last Stop are the person's, and get only a snapshot. */
export async function saveBetweenTurns(hook: HookContext, label: string, unfinished?: string): Promise<Outcome> {
  if (whyUnsavable(hook) || hook.config.commit.mode === 'off') return {};
  const turn = readTurn(hook, hook.session.id);
  if (turn?.owed) return saveCutShort(hook, { retry: true, unfinished });
  using worktree = new Worktree(hook);
  await withMutex(worktree, async () => {
    const since = (readHealth(hook).lastSave?.at ?? 0) - FILE_TIME_LAG;
    const { captured, ledger } = await look(worktree);
    if (turn) await recordWorkSpans(worktree, ledger, turn);
    writeLedger(hook, ledger);
    if (captured.changes.length > 0 && changedByOthers(ledger, hook.session.id, since).length > 0)
      await snapshotOf(worktree, captured, { label });
  });
  const owesElsewhere = otherWorktrees(hook).some((workspace) => readTurn(workspace, hook.session.id)?.owed);
  return owesElsewhere ? saveCutShort(hook, { retry: true, unfinished }) : {};
}

/** A turn that is still open in another worktree could not be saved, and is left for the next session to recover. */
export function forgetTurns(hook: HookContext): void {
  const saved = otherWorktrees(hook).filter((workspace) => !readTurn(workspace, hook.session.id)?.open);
  for (const workspace of [hook, ...saved]) forgetTurn(workspace, hook.session.id);
}

/** Snapshots what a killed session left, and says so. */
export async function recover(hook: HookContext, { session, dir }: Turn): Promise<string | undefined> {
  const workspace = openWorkspace(hook, { ...hook.project, dir });
  if (whyUnsavable(workspace)) return undefined;
  using worktree = new Worktree(workspace);
  const saved = await save(worktree, { session, verified: 'not run', unfinished: 'the session was killed' });
  const { notes = [] } = tell(workspace, saved, new Session(hook.places, session));
  writeEntry(hook.places, { at: hook.now(), event: 'Recovery', session, project: hook.project.root, ms: 0, notes });
  const where =
    workspace.project.dir === hook.project.dir ? '' : ` in ${withTilde(workspace.project.dir, hook.places)}`;
  return describeEnding(hook, session, `was killed mid-turn${where}`, saved);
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
