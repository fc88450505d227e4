import type { Session } from '../session/session.ts';

/** A private copy of a file that git could not bring back, from before one of a session's calls. */
export interface KeptFile {
  at: number;
  project: string;
  dir: string;
  /** When its turn began. */
  turn: number;
  path: string;
  copy: string;
  mode: number;
  modified: number;
  /** As `versionOf` gives it. */
  version: string;
}

type Line = KeptFile | { restored: string };

/** Oldest first, less those that an undo has dealt with. A copy itself may have expired. */
export function keptFilesOf(session: Session): KeptFile[] {
  const lines = logOf(session).readLines();
  const restored = new Set(lines.flatMap((line) => ('restored' in line ? line.restored : [])));
  return lines.flatMap((line) => ('copy' in line && !restored.has(line.copy) ? line : []));
}

export function noteKept(session: Session, file: KeptFile): void {
  logOf(session).append(file);
}

export function noteRestored(session: Session, { copy }: KeptFile): void {
  logOf(session).append({ restored: copy });
}

function logOf(session: Session) {
  return session.record<Line>('keptFiles');
}
