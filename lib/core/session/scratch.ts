import { join } from 'node:path';
import type { Places } from '../system/system.ts';

/**
 * The session's private scratch folder, which the agent's shell knows as BELAY_SCRATCH. It lies among belay's state,
 * where no other user can plant a link, and is the one place there that the agent may write to.
 */
export function scratchFolder(places: Places, session: string): string {
  return join(places.state, 'scratch', session);
}
