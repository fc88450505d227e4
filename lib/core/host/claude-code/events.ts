import type { Client } from '../client.ts';
import type { Common, Events } from '../events.ts';
import { asFields, needed, optional, READ, type Fields } from '../payload.ts';
import { readFinishedTool, readTool } from './tools.ts';

const WAITING_FOR: Record<string, 'permission' | 'input'> = {
  permission_prompt: 'permission',
  idle_prompt: 'input',
  elicitation_dialog: 'input',
};

/** How the client wraps what background tasks, other agents and other sessions send. */
const BY_MACHINE =
  /^\s*(?:Another Claude session sent a message[^\n<]*\s*|\[[^\]]{1,80}\]\s*)?<(?:task-notification|(?:agent|teammate|cross-session)-message|wake|relay)[\s>]/;

const MAY_WRITE = 'Bash|Monitor|Write|Edit|NotebookEdit|mcp__.*';
const AWAITED = `(${MAY_WRITE}|TodoWrite|TaskCreate|TaskUpdate)$`;
const AFTER_TOOL = { matcher: `^${AWAITED}`, onlyCounted: `^(?!${AWAITED})` };

/** An older client ignores all of a settings file that names an event it does not know, so newer events go into a plugin. */
export const events: Client['events'] = {
  SessionStart: { timeout: 60, read: READ.start },
  SubagentStart: { timeout: 30, read: READ.nothingMore },
  UserPromptSubmit: { timeout: 30, read: readPrompt },
  PreToolUse: { timeout: 60, matcher: `^(${MAY_WRITE})$`, read: readTool },
  // Inline shell in a slash command has no dialog to ask in, and no event after it.
  PreSkillShellCommand: {
    timeout: 60,
    inPlugin: true,
    read: (...sent) => ({ ...readTool(...sent), canAsk: false, isUnreported: true }),
  },
  PostToolUse: { timeout: 60, ...AFTER_TOOL, read: (...sent) => readFinishedTool(...sent, false) },
  PostToolUseFailure: { timeout: 60, ...AFTER_TOOL, read: (...sent) => readFinishedTool(...sent, true) },
  Stop: { timeout: 3600, read: readStop },
  StopFailure: {
    timeout: 60,
    inPlugin: true,
    read: (fields, common) => ({ ...common, error: optional(fields, 'error') ?? 'unknown' }),
  },
  Interrupt: { timeout: 60, inPlugin: true, read: READ.nothingMore },
  Notification: { timeout: 60, read: readNotification },
  SessionEnd: { timeout: 60, read: READ.nothingMore },
};

function readPrompt(fields: Fields, common: Common): Events['UserPromptSubmit'] {
  const prompt = needed(fields, 'prompt');
  if (!BY_MACHINE.test(prompt)) return { ...common, prompt, byMachine: false };
  const completedTasks = prompt
    .split('<task-notification>')
    .filter((notice) => /<status>(\w+)</.exec(notice)?.[1] === 'completed')
    .flatMap((notice) => /<task-id>([\w-]+)</.exec(notice)?.[1] ?? []);
  return { ...common, prompt, byMachine: true, completedTasks };
}

function readStop(fields: Fields, common: Common): Events['Stop'] {
  const running = [fields.background_tasks ?? []]
    .flat()
    .map(asFields)
    .filter(({ status }) => !/completed|failed|killed/.test(String(status)));
  const isAgent = ({ type }: Fields) => /agent|workflow|teammate/.test(String(type));
  return {
    ...READ.stop(fields, common),
    // A background shell, such as a dev server, may run all day: that is not unfinished work.
    subagentsWorking: running.some(isAgent),
    runningTasks: running.filter((task) => !isAgent(task)).map(({ id }) => String(id)),
  };
}

function readNotification({ notification_type: type }: Fields, common: Common): Events['Notification'] {
  return { ...common, waitingFor: WAITING_FOR[String(type)], idle: type === 'idle_prompt' };
}
