import type { HookContext } from '../hook/context.ts';
import { clientProcess } from '../host/client.ts';
import { folderOf } from '../state/locate.ts';
import { listFolder } from '../system/files.ts';
import { isAlive, type ProcessId } from '../system/process-id.ts';
import type { Places } from '../system/system.ts';
import { HOUR } from '../text/units.ts';
import { Session } from './session.ts';

export interface Life {
  project: string;
  /** Absent when the client does not say which process it is. */
  client?: ProcessId;
  clientId?: string;
  /** When it started or was last resumed. */
  started: number;
  transcript?: string;
  /** What ended its last turn, if that was no Stop. */
  error?: string;
  ended?: boolean;
}

/** How long a session with an unknown client is taken to be running. */
const BENEFIT_OF_DOUBT = HOUR;

export function beginLife(hook: HookContext, transcript?: string): void {
  const { session, project, now } = hook;
  session.record<Life>('life').write({
    project: project.root,
    client: clientProcess(hook),
    clientId: hook.client.id,
    started: now(),
    transcript,
  });
}

export function lifeOf(session: Session): Life | undefined {
  return session.record<Life>('life').read();
}

export function updateLife(hook: HookContext, change: Partial<Life>): void {
  if (!lifeOf(hook.session)) beginLife(hook);
  hook.session.record('life').write({ ...lifeOf(hook.session), ...change });
}

export function isRunning(life: Pick<Life, 'client' | 'started' | 'ended'> | undefined, now: number): boolean {
  if (!life || life.ended) return false;
  return life.client ? isAlive(life.client) : now - life.started < BENEFIT_OF_DOUBT;
}

export function allSessions(places: Places): Session[] {
  return listFolder(folderOf(places, 'session')).map((id) => new Session(places, id));
}

export function wasKilled(life: Life | undefined, now: number): boolean {
  return Boolean(life?.client) && !life?.ended && !isRunning(life, now);
}
