import type { Session } from '../../../core/session/session.ts';
import { isAlive, thisProcess, type ProcessId } from '../../../core/system/process-id.ts';
import { waitUntil } from '../../../core/system/waiting.ts';
import { SECOND } from '../../../core/text/units.ts';

const LONGEST_WAIT = 8 * SECOND;

/** Marks that the tree is being recorded as a turn begins. Call what it returns when that is done. */
export function announceRecording(session: Session): () => void {
  session.memo('recording').write({ by: thisProcess() });
  return () => session.memo('recording').remove();
}

/** Whatever could change the tree waits for this first. */
export async function turnRecorded(session: Session): Promise<void> {
  await waitUntil(() => {
    const recording = session.memo<{ by: ProcessId }>('recording').read();
    return !recording || !isAlive(recording.by);
  }, LONGEST_WAIT);
}

/** Notes a file that the agent wrote with one of its own tools. */
export function noteWritten(session: Session, path: string, at: number): void {
  session.memo('written').append({ path, at });
}

export function filesWritten(session: Session, since = 0): Set<string> {
  const writes = session.memo<{ path: string; at: number }>('written').readLines();
  return new Set(writes.filter(({ at }) => at >= since).map(({ path }) => path));
}

/** Notes the worktrees in which the present turn has begun. */
export function noteEntered(session: Session, dirs: string[]): void {
  session.memo('turn').write({ dirs });
  for (const dir of dirs) if (session.isFirst(`entered ${dir}`)) session.memo('entered').append({ dir });
}

export function worktreesOfTurn(session: Session): string[] {
  return session.memo<{ dirs: string[] }>('turn').read()?.dirs ?? [];
}

/** Those of all the session's turns. */
export function worktreesEntered(session: Session): string[] {
  return session
    .memo<{ dir: string }>('entered')
    .readLines()
    .map(({ dir }) => dir);
}
