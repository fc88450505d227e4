import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Workspace } from '../project/workspace.ts';
import type { Session } from '../session/session.ts';
import { pathOf } from '../state/locate.ts';
import { statOf } from '../system/files.ts';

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

/** Whether a file holds just what the copy does. */
export function matchesCopy(path: string, { copy }: KeptFile): boolean {
  const [file, kept] = [statOf(path), statOf(copy)];
  return Boolean(file?.isFile() && file.size === kept?.size && readFileSync(path).equals(readFileSync(copy)));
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

export function placeForCopy({ places, project, now }: Workspace, path: string): string {
  const name = `${now()}-${crypto.randomUUID().slice(0, 8)}-${basename(path).slice(-60)}`;
  return pathOf(places, 'copy', { root: project.root, name });
}
