/** What a tool call would do, in belay's terms. */
export type ToolCall =
  | { kind: 'shell'; command: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'edit'; path: string; oldText: string; newText: string; replaceAll: boolean }
  | { kind: 'notebook'; path: string; content: string }
  /** A tool that may change any file, such as an MCP server's. */
  | { kind: 'external' }
  | { kind: 'other' };

interface Common {
  session: string;
  cwd: string;
  transcript?: string;
  /** Set when a subagent made the call. */
  agent?: string;
}

interface ToolEvent extends Common {
  tool: string;
  call: ToolCall;
  /** Pairs the events before and after a call. */
  callId: string;
  /** It goes on after its closing event. */
  background: boolean;
}

/** A change to the agent's to-do list. Without an id, the items replace the whole list. */
export interface TodoChange {
  id?: string;
  items: { text?: string; done?: boolean }[];
}

export interface FinishedTool extends ToolEvent {
  failed: boolean;
  /** Without the wait at a permission dialog. Older clients do not say. */
  durationMs?: number;
  /** The id of the background task that it became. */
  task?: string;
  /** What a written file held before: null for a new file, undefined when the client does not say. */
  original?: string | null;
  todos?: TodoChange;
}

export interface Events {
  SessionStart: Common & { source: string };
  SubagentStart: Common;
  UserPromptSubmit: Common & { prompt: string; byMachine: boolean };
  PreToolUse: ToolEvent;
  PreSkillShellCommand: ToolEvent;
  PostToolUse: FinishedTool;
  PostToolUseFailure: FinishedTool;
  Stop: Common & {
    lastMessage: string;
    afterBlock: boolean;
    planning: boolean;
    subagentsWorking: boolean;
    runningTasks: string[];
  };
  StopFailure: Common & { error: string };
  Interrupt: Common;
  Notification: Common & { waitingFor?: 'permission' | 'input'; idle: boolean };
  SessionEnd: Common & { reason: string };
}

export type EventName = keyof Events;

/** The oldest client that the tests run. */
export const OLDEST_CLIENT = '2.1.100';

/**
 * How each event is registered. A timeout is longer than the launcher's own deadline, which must come first. An older
 * client ignores all of a settings file that names an event it does not know, so newer events go into a plugin.
 */
export const REGISTRATIONS: Record<EventName, { timeout: number; matcher?: string; inPlugin?: true }> = {
  SessionStart: { timeout: 60 },
  SubagentStart: { timeout: 30 },
  UserPromptSubmit: { timeout: 30 },
  PreToolUse: { timeout: 60, matcher: '^(Bash|Monitor|Write|Edit|NotebookEdit|mcp__.*)$' },
  PreSkillShellCommand: { timeout: 60, inPlugin: true },
  PostToolUse: { timeout: 60 },
  PostToolUseFailure: { timeout: 60 },
  Stop: { timeout: 3600 },
  StopFailure: { timeout: 60, inPlugin: true },
  Interrupt: { timeout: 60, inPlugin: true },
  Notification: { timeout: 60 },
  SessionEnd: { timeout: 60 },
};

export function isEventName(name: string): name is EventName {
  return Object.hasOwn(REGISTRATIONS, name);
}

export function eventsIn(place: 'settings' | 'plugin'): EventName[] {
  const all = Object.keys(REGISTRATIONS).filter(isEventName);
  return all.filter((event) => (REGISTRATIONS[event].inPlugin ? 'plugin' : 'settings') === place);
}

export function isGuardEvent(name: EventName): boolean {
  return name === 'PreToolUse' || name === 'PreSkillShellCommand';
}
