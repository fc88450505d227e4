import type { Events } from '../host/events.ts';
import type { Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';

export async function checkAfterTool(_event: Events['PostToolUse'], _hook: Hook): Promise<Outcome> {
  return {};
}
