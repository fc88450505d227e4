import { resolve } from 'node:path';
import { readStored } from '../../system/files.ts';
import type { FileEdit } from '../../text/edits.ts';
import { readPatch, revertHunks } from '../../text/patch.ts';
import type { Client } from '../client.ts';
import { editsOf, type Common, type Events, type FinishedTool, type TodoChange, type ToolCall } from '../events.ts';
import { asFields, needed, optional, READ, type Fields } from '../payload.ts';

/** A change to any entry voids the person's approval of it. */
export const events: Client['events'] = {
  SessionStart: { timeout: 60, read: READ.start },
  SubagentStart: { timeout: 30, read: READ.nothingMore },
  UserPromptSubmit: {
    timeout: 30,
    read: (fields, common) => ({ ...common, prompt: needed(fields, 'prompt'), byMachine: common.agent !== undefined }),
  },
  PreToolUse: { timeout: 60, matcher: '^(Bash|apply_patch|mcp__.*)$', read: readTool },
  PostToolUse: { timeout: 60, read: readFinishedTool },
  Stop: { timeout: 3600, read: READ.stop },
  Interrupt: { timeout: 3, hurried: true, read: READ.nothingMore },
  Notification: {
    timeout: 60,
    as: 'PermissionRequest',
    read: (_, common) => ({ ...common, waitingFor: 'permission', idle: false }),
  },
  SessionEnd: { timeout: 3, hurried: true, read: READ.nothingMore },
};

function readTool(fields: Fields, common: Common): Events['PreToolUse'] {
  const tool = needed(fields, 'tool_name');
  // A patch in a here-document begins as a shell call, and only the patch is reported to end.
  const parent = tool === 'apply_patch' ? optional(fields, 'parent_tool_use_id') : undefined;
  return {
    ...common,
    tool,
    call: readCall(tool, fields, common.cwd),
    callId: parent ?? optional(fields, 'tool_use_id') ?? '',
    background: false,
    // It takes "ask" for a pass.
    canAsk: false,
  };
}

function readCall(tool: string, fields: Fields, cwd: string): ToolCall {
  const command = () => needed(asFields(fields.tool_input), 'command');
  if (tool === 'Bash') return { kind: 'shell', command: command() };
  if (tool !== 'apply_patch' || fields.tool_target_is_remote === true)
    return { kind: tool.startsWith('mcp__') ? 'external' : 'other' };
  return { kind: 'files', edits: readPatch(command(), (path) => resolve(cwd, path)) };
}

/** A patch that fails raises no event, and a command's exit code is not sent. */
function readFinishedTool(fields: Fields, common: Common): FinishedTool {
  const tool = readTool(fields, common);
  const written = editsOf(tool.call).flatMap((edit) =>
    edit.kind === 'delete' ? [] : { path: edit.path, original: () => originalOf(edit) },
  );
  return { ...tool, failed: false, written, todos: tool.tool === 'update_plan' ? readPlan(fields) : undefined };
}

function originalOf(edit: FileEdit): string | null | undefined {
  if (edit.kind !== 'patch') return null;
  const text = readStored(edit.path);
  return text === undefined ? undefined : revertHunks(text, edit.hunks);
}

function readPlan({ tool_input: input }: Fields): TodoChange {
  const steps = [asFields(input).plan ?? []].flat().map(asFields);
  return { items: steps.map((step) => ({ text: optional(step, 'step'), done: step.status === 'completed' })) };
}
