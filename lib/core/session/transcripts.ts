import type { HookContext } from '../hook/context.ts';
import { isFile } from '../system/files.ts';
import type { Session } from './session.ts';

/** A client may keep a subagent's transcript apart from its session's, and name it only in its events. */
export function noteTranscript({ session }: HookContext, path: string | undefined): void {
  if (path && session.isFirst(`transcript ${path}`)) memoOf(session).append({ path });
}

/** Those of the subagents that exist, and last the session's own. */
export function transcriptsOf({ session, client }: Pick<HookContext, 'session' | 'client'>, own?: string): string[] {
  if (!own) return [];
  const noted = memoOf(session)
    .readLines()
    .map(({ path }) => path);
  const others = new Set([...noted, ...(client.transcripts.ofSubagents?.(own) ?? [])]);
  others.delete(own);
  return [...others, own].filter(isFile);
}

function memoOf(session: Session) {
  return session.memo<{ path: string }>('transcripts');
}
