/** Marks a commit of the agent's work. Its value is the session id. */
export const SESSION_TRAILER = 'Belay-Session';
/** Marks a commit of the changes that were there before a turn. */
export const BEFORE_TRAILER = 'Belay-Before';
export const VERIFIED_TRAILER = 'Belay-Verified';

export function trailerOf(message: string, name: string): string | undefined {
  return new RegExp(`^${name}: (.+)$`, 'm').exec(message)?.[1];
}

export function isAutoCommit(message: string): boolean {
  return [SESSION_TRAILER, BEFORE_TRAILER].some((name) => trailerOf(message, name) !== undefined);
}
