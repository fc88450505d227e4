import { isAbsolute, resolve } from 'node:path';
import { Problem } from '../system/errors.ts';
import { MEGABYTE } from '../text/units.ts';
import type { EventName, Events, FinishedTool, TodoChange, ToolCall } from './events.ts';

export const PAYLOAD_LIMIT = 16 * MEGABYTE;

type Fields = Record<string, unknown>;
type Common = Events['Interrupt'];

const WAITING_FOR: Record<string, 'permission' | 'input'> = {
  permission_prompt: 'permission',
  idle_prompt: 'input',
  elicitation_dialog: 'input',
};

/** How the client wraps what background tasks, other agents and other sessions send. */
const BY_MACHINE =
  /^\s*(?:Another Claude session sent a message[^\n<]*\s*|\[[^\]]{1,80}\]\s*)?<(?:task-notification|(?:agent|teammate|cross-session)-message|wake|relay)[\s>]/;

const READERS: { [Name in EventName]: (fields: Fields, common: Common) => Events[Name] } = {
  SessionStart: (fields, common) => ({ ...common, source: optional(fields, 'source') ?? 'startup' }),
  SubagentStart: (_, common) => common,
  UserPromptSubmit: (fields, common) => {
    const prompt = needed(fields, 'prompt');
    return { ...common, prompt, byMachine: BY_MACHINE.test(prompt) };
  },
  PreToolUse: readTool,
  PreSkillShellCommand: readTool,
  PostToolUse: (fields, common) => readFinishedTool(fields, common, false),
  PostToolUseFailure: (fields, common) => readFinishedTool(fields, common, true),
  Stop: (fields, common) => {
    const running = [fields.background_tasks ?? []]
      .flat()
      .map(asFields)
      .filter(({ status }) => !/completed|failed|killed/.test(String(status)));
    const isAgent = ({ type }: Fields) => /agent|workflow|teammate/.test(String(type));
    return {
      ...common,
      lastMessage: optional(fields, 'last_assistant_message') ?? '',
      afterBlock: fields.stop_hook_active === true,
      planning: fields.permission_mode === 'plan',
      // A background shell, such as a dev server, may run all day: that is not unfinished work.
      subagentsWorking: running.some(isAgent),
      runningTasks: running.filter((task) => !isAgent(task)).map(({ id }) => String(id)),
    };
  },
  StopFailure: (fields, common) => ({ ...common, error: optional(fields, 'error') ?? 'unknown' }),
  Interrupt: (_, common) => common,
  Notification: (fields, common) => ({
    ...common,
    waitingFor: WAITING_FOR[String(fields.notification_type)],
    idle: fields.notification_type === 'idle_prompt',
  }),
  SessionEnd: (fields, common) => ({ ...common, reason: optional(fields, 'reason') ?? 'other' }),
};

export function fieldsOf(payload: Buffer): Fields {
  if (payload.length > PAYLOAD_LIMIT) throw new Problem('The payload is over the limit of 16 MB.');
  return asFields(parseJson(payload));
}

export function readEvent<Name extends EventName>(name: Name, fields: Fields): Events[Name] {
  const cwd = needed(fields, 'cwd');
  if (!isAbsolute(cwd)) throw new Problem('The payload has no absolute cwd.');
  return READERS[name](fields, {
    // The id names files and goes into commit messages.
    session:
      needed(fields, 'session_id')
        .replace(/[^\w-]/g, '_')
        .slice(0, 100) || '_',
    cwd: resolve(cwd),
    transcript: optional(fields, 'transcript_path'),
    agent: optional(fields, 'agent_id'),
  });
}

function parseJson(payload: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(payload));
  } catch {
    // The parser's message quotes the payload, which may hold a prompt or a secret.
    throw new Problem(payload.length === 0 ? 'The payload is empty.' : 'The payload is not valid JSON.');
  }
}

function readTool(fields: Fields, common: Common): Events['PreToolUse'] {
  const tool = needed(fields, 'tool_name');
  const input = asFields(fields.tool_input);
  return {
    ...common,
    tool,
    call: readCall(tool, input, common.cwd),
    callId: optional(fields, 'tool_use_id') ?? '',
    background: tool === 'Monitor' || input.run_in_background === true,
  };
}

function readCall(tool: string, input: Fields, cwd: string): ToolCall {
  const path = (key: string) => resolve(cwd, needed(input, key));
  const text = (key: string) => optional(input, key) ?? '';
  switch (tool) {
    case 'Bash':
      return { kind: 'shell', command: needed(input, 'command') };
    case 'Monitor':
      return { kind: 'shell', command: text('command') };
    case 'Write':
      return { kind: 'write', path: path('file_path'), content: text('content') };
    case 'Edit':
      return {
        kind: 'edit',
        path: path('file_path'),
        oldText: text('old_string'),
        newText: text('new_string'),
        replaceAll: input.replace_all === true,
      };
    case 'NotebookEdit':
      return { kind: 'notebook', path: path('notebook_path'), content: text('new_source') };
    default:
      return { kind: tool.startsWith('mcp__') ? 'external' : 'other' };
  }
}

function readFinishedTool(fields: Fields, common: Common, failed: boolean): FinishedTool {
  const response = asFields(fields.tool_response);
  return {
    ...readTool(fields, common),
    failed,
    durationMs: typeof fields.duration_ms === 'number' ? fields.duration_ms : undefined,
    task: optional(response, 'backgroundTaskId') ?? optional(response, 'taskId'),
    original: response.type === 'create' ? null : optional(response, 'originalFile'),
    todos: failed ? undefined : readTodos(fields.tool_name, asFields(fields.tool_input), response),
  };
}

function readTodos(tool: unknown, input: Fields, response: Fields): TodoChange | undefined {
  const itemOf = (item: Fields) => ({
    text: optional(item, 'content') ?? optional(item, 'subject'),
    done: item.status === undefined ? undefined : item.status === 'completed' || item.status === 'deleted',
  });
  if (tool === 'TodoWrite') return { items: [input.todos ?? []].flat().map(asFields).map(itemOf) };
  if (tool !== 'TaskCreate' && tool !== 'TaskUpdate') return undefined;
  return {
    id: optional(input, 'taskId') ?? optional(asFields(response.task), 'id') ?? optional(input, 'subject') ?? '',
    items: [itemOf(input)],
  };
}

function asFields(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

function optional(fields: Fields, key: string): string | undefined {
  const value = fields[key];
  return typeof value === 'string' ? value : undefined;
}

function needed(fields: Fields, key: string): string {
  const value = optional(fields, key);
  if (value === undefined) throw new Problem(`The payload has no ${key}.`);
  return value;
}
