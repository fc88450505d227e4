import type { EventName } from './events.ts';

/** What the client would send for an event. `text` is the prompt, or the shell command. */
export function samplePayload(event: EventName, session: string, cwd: string, text: string): string {
  const tool = { tool_name: 'Bash', tool_input: { command: text } };
  const fields = event === 'UserPromptSubmit' ? { prompt: text } : /Tool|Command/.test(event) ? tool : {};
  return `${JSON.stringify({ session_id: session, cwd, hook_event_name: event, ...fields })}\n`;
}
