import type { Outcome } from '../hook/outcome.ts';
import { clip, joinLines, printable } from '../text/shape.ts';
import type { Client, Replies } from './client.ts';
import { isGuardEvent, type EventName } from './events.ts';

export interface Reply {
  /** The exit code, or a word for the launcher: belay failed (`stderr` has the cause, then any stack), or this worker declines. */
  status: 0 | 2 | 'failed' | 'declined';
  /** One line of JSON, or nothing. */
  stdout: string;
  stderr: string;
}

const TAKES_CONTEXT: EventName[] = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PostToolUse',
  'PostToolUseFailure',
];

export function toReply({ replies }: Client, name: EventName, outcome: Outcome): Reply {
  const shown = {
    systemMessage: outcome.person && printable(outcome.person),
    terminalSequence: replies.writesToTerminal && outcome.terminal,
  };
  const fitted = (text: string) => fitting(replies, (room) => clip(text, room));
  if (isGuardEvent(name)) {
    const { block: denial, ask } = outcome;
    const reason = denial ?? ask;
    const decision = {
      hookEventName: name,
      permissionDecision: denial ? 'deny' : 'ask',
      permissionDecisionReason: reason,
    };
    const stdout = toJson({ ...shown, hookSpecificOutput: name === 'PreToolUse' && reason && decision });
    // Exit 2 blocks whatever else reaches stdout. The JSON spares the model the hook's own command line.
    return denial ? { status: 2, stdout, stderr: denial } : { status: 0, stdout, stderr: '' };
  }
  if (name === 'Stop' && outcome.block) {
    return proceed({ ...shown, decision: 'block', reason: fitted(joinLines([outcome.block, outcome.agent])) });
  }
  const context = TAKES_CONTEXT.includes(name) && outcome.agent && fitted(outcome.agent);
  return proceed({ ...shown, hookSpecificOutput: context && { hookEventName: name, additionalContext: context } });
}

/** Gives `make` less room, in characters, until its text fits beside the text that is `taken`. */
export function fitting({ limit, sizeOf }: Replies, make: (room: number) => string, taken = ''): string {
  const most = limit - sizeOf(taken);
  for (let room = most; ;) {
    const text = make(room);
    if (sizeOf(text) <= most || room <= 0) return text;
    room = Math.floor((Math.min(room, text.length) * most) / sizeOf(text));
  }
}

/** The form in which hooks/launcher/run.sh takes a reply, from the worker and from a one-shot process alike. */
export function forLauncher({ status, stdout, stderr }: Reply): string {
  const json = `${stdout}\n`;
  return `\nbelay-size ${Buffer.byteLength(json)}\nbelay-reply ${status}\n${json}${stderr.replaceAll('\0', '')}\0`;
}

function proceed(fields: object): Reply {
  return { status: 0, stdout: toJson(fields), stderr: '' };
}

function toJson(fields: object): string {
  const present = Object.entries(fields).filter(([, value]) => value);
  return present.length > 0 ? JSON.stringify(Object.fromEntries(present)) : '';
}
