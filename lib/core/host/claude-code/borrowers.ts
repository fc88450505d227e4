// Other agents read Claude Code's settings and run the same hooks, with payloads of their own.
import type { Env } from '../../system/system.ts';

/** `fields` are never in a payload of Claude Code's. A variable may be inherited by one that the other agent starts. */
const SIGNS: { name: string; fields: string[]; variable?: string }[] = [
  { name: 'Cursor', fields: ['cursor_version', 'workspace_roots', 'conversation_id'], variable: 'CURSOR_VERSION' },
  { name: 'Grok', fields: [], variable: 'GROK_HOOK_EVENT' },
  { name: 'Copilot', fields: [], variable: 'COPILOT_CLI' },
  { name: 'Another agent', fields: ['sessionId', 'toolName', 'hookEventName'] },
];

/** The name of the client, if it is one that belay does not serve. */
export function borrower(fields: Record<string, unknown>, env: Env): string | undefined {
  const isOurs = Boolean(env.CLAUDECODE);
  const known = SIGNS.find(
    (sign) => sign.fields.some((field) => field in fields) || (!isOurs && sign.variable && env[sign.variable]),
  );
  return known?.name ?? (!isOurs && 'timestamp' in fields ? 'Another agent' : undefined);
}
