import type { FileEdit } from '../text/edits.ts';

/** What a tool call would do, in belay's terms. */
export type ToolCall =
  | { kind: 'shell'; command: string }
  | FileEdit
  | { kind: 'files'; edits: FileEdit[] }
  /** A tool that may change any file, such as an MCP server's. */
  | { kind: 'external' }
  | { kind: 'other' };

export interface Common {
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
  /** The client can leave the call to the person. */
  canAsk: boolean;
  /** No closing event will follow. */
  isUnreported?: boolean;
}

/** A change to the agent's to-do list. Without an id, the items replace the whole list. */
export interface TodoChange {
  id?: string;
  items: { text?: string; done?: boolean }[];
}

export interface WrittenFile {
  path: string;
  /** What it held before: null for a new file, undefined when that is not known. */
  original: () => string | null | undefined;
}

export interface FinishedTool extends ToolEvent {
  failed: boolean;
  /** Without the wait at a permission dialog. Older clients do not say. */
  durationMs?: number;
  /** The id of the background task that it became. */
  task?: string;
  written: WrittenFile[];
  todos?: TodoChange;
}

export interface Events {
  SessionStart: Common & { source: string };
  SubagentStart: Common;
  UserPromptSubmit: Common & { prompt: string; byMachine: boolean; completedTasks?: string[] };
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
  SessionEnd: Common;
}

export const EVENT_NAMES = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PreSkillShellCommand',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'StopFailure',
  'Interrupt',
  'Notification',
  'SessionEnd',
] as const satisfies (keyof Events)[];

export type EventName = (typeof EVENT_NAMES)[number];

export function isEventName(name: string): name is EventName {
  return EVENT_NAMES.some((each) => each === name);
}

/** What a call does to files with the client's own tools. */
export function editsOf(call: ToolCall): FileEdit[] {
  return call.kind === 'files' ? call.edits : 'path' in call ? [call] : [];
}

export function isGuardEvent(name: EventName): boolean {
  return name === 'PreToolUse' || name === 'PreSkillShellCommand';
}
