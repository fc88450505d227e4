import { resolve } from 'node:path';
import { editsOf, type Common, type Events, type FinishedTool, type TodoChange, type ToolCall } from '../events.ts';
import { asFields, needed, optional, type Fields } from '../payload.ts';

export function readTool(fields: Fields, common: Common): Events['PreToolUse'] {
  const tool = needed(fields, 'tool_name');
  const input = asFields(fields.tool_input);
  return {
    ...common,
    tool,
    call: readCall(tool, input, common.cwd),
    callId: optional(fields, 'tool_use_id') ?? '',
    background: tool === 'Monitor' || input.run_in_background === true,
    canAsk: true,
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

export function readFinishedTool(fields: Fields, common: Common, failed: boolean): FinishedTool {
  const response = asFields(fields.tool_response);
  const tool = readTool(fields, common);
  const original = () => (response.type === 'create' ? null : optional(response, 'originalFile'));
  return {
    ...tool,
    failed,
    durationMs: typeof fields.duration_ms === 'number' ? fields.duration_ms : undefined,
    task: optional(response, 'backgroundTaskId') ?? optional(response, 'taskId'),
    written: failed ? [] : editsOf(tool.call).map(({ path }) => ({ path, original })),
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
