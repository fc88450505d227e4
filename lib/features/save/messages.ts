import { describeObstacle } from '../../core/git/obstacle.ts';
import type { Outcome } from '../../core/hook/outcome.ts';
import { isAttended } from '../../core/host/client.ts';
import type { Note } from '../../core/journal/entry.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { readPause } from '../../core/saving/pause.ts';
import type { Session } from '../../core/session/session.ts';
import { withTilde } from '../../core/system/paths.ts';
import type { Places } from '../../core/system/system.ts';
import { joinLines, listSome, oneLine, shortCommit } from '../../core/text/shape.ts';
import { count } from '../../core/text/units.ts';
import type { Stored } from './commit/commit-or-snapshot.ts';
import type { Saved } from './save.ts';
import type { Held } from './worktree/hold-back.ts';
import { whyUnsavable } from './worktree/worktree.ts';

const MOST_LINES = 6;
const MOST_NOTES = 50;

/** Journals a save, and tells the person what is out of the ordinary. A commit is told each time, and all else once. */
export function tell(workspace: Workspace, saved: Saved, told: Pick<Session, 'isFirst'>, elsewhere = false): Outcome {
  const { stored, pause, lastCommit, verified, cleared, ownCommits = [] } = saved;
  const { dir } = workspace.project;
  const where = elsewhere ? ` in ${withTilde(dir, workspace.places)}` : '';
  const held = saved.held.filter(({ name }, index) => told.isFirst(`held ${dir}/${index < MOST_NOTES ? name : ''}`));
  const obstacle = stored?.obstacle ?? pause;
  // An obstacle that returns after a commit is news again.
  const isNews = obstacle
    ? obstacle.kind !== 'expected' &&
      told.isFirst(
        `snapshot ${dir} ${obstacle.cause.split(':')[0]} ${obstacle.kind === 'paused' ? readPause(workspace)?.since : lastCommit}`,
      )
    : isAttended(workspace);

  const notes: Note[] = [
    ...cleared.map((detail): Note => ({ kind: 'told', step: 'save', detail })),
    ...ownCommits.map(({ from, to }): Note => ({ kind: 'own commits', from, to, dir })),
    ...held.slice(0, MOST_NOTES).map(({ name, reason }): Note => ({ kind: 'held', path: name, detail: reason })),
  ];
  if (stored) {
    const { kind, commit, files, branch } = stored;
    const detail = `${obstacle ? describeObstacle(obstacle) : `on ${branch}`}${where}`;
    notes.push({
      kind,
      commit,
      dir,
      files,
      detail,
      ...(obstacle && ['expected', 'paused'].includes(obstacle.kind) && { expected: true }),
      ...(elsewhere && { elsewhere }),
    });
  }
  const isWorthNoting = verified !== 'not run' || (stored && (!elsewhere || workspace.config.verify.run.length > 0));
  if (verified && isWorthNoting) notes.push({ kind: 'verified', result: verified, dir, detail: `${verified}${where}` });
  const news = stored
    ? describeStored(stored)
    : pause && `Only snapshots from now on, because ${describeObstacle(pause)}.`;
  const retry = obstacle?.kind === 'passing' && 'The next Stop tries again.';
  const lines = [...cleared, isNews && joinLines([news, retry], ' '), held.length > 0 && describeHeld(held)];
  return { person: joinLines(lines.map((line) => line && `belay${where}: ${line}`)), notes };
}

/** Says once why a worktree cannot be saved. */
export function skipSaving(session: Session, workspace: Workspace): Outcome | undefined {
  const detail = whyUnsavable(workspace);
  if (!detail) return undefined;
  const isNews = workspace.config.commit.mode !== 'off' && session.isFirst(detail);
  return isNews ? { person: `belay: ${detail}`, notes: [{ kind: 'skipped', step: 'save', detail }] } : {};
}

export function describeStored({ kind, commit, files, branch, obstacle }: Stored): string {
  if (kind === 'committed') return `Committed ${count(files, 'file')} on ${branch} as ${shortCommit(commit)}.`;
  return `Not committed, because ${obstacle && describeObstacle(obstacle)}. The work is safe in snapshot ${shortCommit(commit)} (belay snapshots).`;
}

export function describeHeld(held: Held[], mostLines = MOST_LINES): string {
  const whyOf = ({ reason, remedy }: Held) => `${reason}. To clear this, ${remedy}.`;
  const groups = new Map(held.map((item) => [whyOf(item), [] as string[]]));
  for (const item of held) groups.get(whyOf(item))?.push(oneLine(item.name, 100));
  const lines = [...groups].map(([why, names]) => `  ${listSome(names)}: ${why}`);
  const rest = lines.length > mostLines && `  and ${lines.length - mostLines} more: belay status`;
  return joinLines(['Held back from git:', ...lines.slice(0, mostLines), rest]);
}

export function describeCopies(copies: string[] | undefined, places: Places): string[] {
  return (copies ?? []).map(
    (copy) => `git's filter keeps part of a file out, so all of it was copied to ${withTilde(copy, places)}`,
  );
}
