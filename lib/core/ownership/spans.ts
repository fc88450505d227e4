import type { RawPath } from '../git/raw-path.ts';
import { Session } from '../session/session.ts';

/** A stretch of a session's own work: the difference between two trees. */
export interface WorkSpan {
  at: number;
  project: string;
  dir: string;
  branch?: string;
  from: string;
  to: string;
  /** When its turn began. */
  turn?: number;
  /** It takes work back: by `belay undo`, or by a rewind or an edit between turns. */
  takesBack?: boolean;
  /** The paths at which it only removed uncommitted changes, so that the branch has nothing to take back. */
  offBranch?: RawPath[];
  /** The files that it changed, or the first of very many. */
  paths?: RawPath[];
}

export function workSpansOf(session: Session): WorkSpan[] {
  return session.record<WorkSpan>('workSpans').readLines();
}

/** The session's work in the worktrees that pass the test, without what only took work back. */
export function workIn(session: Session, isMeant: (span: WorkSpan) => boolean): WorkSpan[] {
  return workSpansOf(session).filter((span) => !span.takesBack && isMeant(span));
}
