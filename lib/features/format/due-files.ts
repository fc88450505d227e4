import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Session } from '../../core/session/session.ts';
import { listFolder, versionOf } from '../../core/system/files.ts';
import { shortHash } from '../../core/text/hash.ts';
import type { Judged } from './findings.ts';
import { SOURCE_LIMIT, type Original, type SourceFile } from './source-file.ts';

// What this session has tidied. Each file has records of its own, so hooks that run at once do not collide.

interface Seen {
  version: string;
  /** The ids of its findings then. */
  findings: string[];
}

/** A file that has to be looked at again before the agent hands over. */
export interface Due {
  path: string;
  version: string;
  /** From before the first of the agent's edits that left it due, so that a half-made edit is not the yardstick. */
  original: Original;
}

export function seenOf(session: Session, path: string): Seen | undefined {
  return session.memo<Seen>(`format/seen/${shortHash(path)}`).read();
}

export function dueOf(session: Session, path: string): Due | undefined {
  return session.memo<Due>(dueName(path)).read();
}

export function allDue(session: Session): Due[] {
  return listFolder(dueFolder(session))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => session.memo<Due>(`format/due/${basename(name, '.json')}`).read() ?? []);
}

export function markDue(session: Session, path: string, original: Original): void {
  const kept = original && original.length > SOURCE_LIMIT ? undefined : original;
  session.memo(dueName(path)).write({ path, version: versionOf(path), original: kept } satisfies Due);
}

/** Notes how a file was found. One with findings stays due until they are gone, even once it is committed. */
export async function noteChecked(session: Session, file: SourceFile, findings: Judged[], handingOver: boolean) {
  const isOpen = findings.some(({ inherited, putOff }) => !inherited || (putOff && !handingOver));
  const seen: Seen = { version: isOpen ? 'open' : file.version, findings: findings.map(({ id }) => id) };
  session.memo(`format/seen/${shortHash(file.path)}`).write(seen);
  if (isOpen) markDue(session, file.path, await file.original());
  else session.memo(dueName(file.path)).remove();
}

/** For the session's end, since these records hold the text of whole files. */
export function forgetDue(session: Session): void {
  rmSync(dueFolder(session), { recursive: true, force: true });
}

function dueFolder(session: Session): string {
  return join(session.folder, 'format', 'due');
}

function dueName(path: string): string {
  return `format/due/${shortHash(path)}`;
}
