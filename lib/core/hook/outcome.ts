import type { Note } from '../journal/entry.ts';
import { Session } from '../session/session.ts';
import { debugTimer } from '../system/debug.ts';
import { messageOf } from '../system/errors.ts';
import { stackOf } from '../system/stack.ts';
import { inWholeWords, joinLines } from '../text/shape.ts';

/** What a step of a hook has to say. An empty one means that all is well. */
export interface Outcome {
  /** Context for the model. At Stop it is delivered only with a block, since it would force another turn. */
  agent?: string;
  person?: string;
  /** Denies the tool call, or sends the agent back at Stop. */
  block?: string;
  /** Leaves the tool call to the person. */
  ask?: string;
  /** An escape sequence for the client to write to the terminal. */
  terminal?: string;
  notes?: Note[];
}

export function combine(...outcomes: Outcome[]): Outcome {
  const all = (key: Exclude<keyof Outcome, 'notes'>, separator: string) =>
    joinLines(
      outcomes.map((outcome) => outcome[key]),
      separator,
    ) || undefined;
  return {
    agent: all('agent', '\n\n'),
    person: all('person', '\n'),
    block: all('block', '\n\n'),
    ask: all('ask', '\n\n'),
    terminal: all('terminal', ''),
    notes: outcomes.flatMap((outcome) => outcome.notes ?? []),
  };
}

/** Runs a step that fails open: its fault is journaled and shown, and the steps after it still run. */
export async function attempt(step: string, work: () => Outcome | void | Promise<Outcome | void>): Promise<Outcome> {
  const finished = debugTimer(() => `step ${step}`);
  try {
    return (await work()) ?? {};
  } catch (error) {
    return fault(step, error);
  } finally {
    finished();
  }
}

export function fault(step: string, error: unknown): Outcome {
  const detail = inWholeWords(messageOf(error), 400);
  return {
    person: `belay: ${step} failed. ${detail}`,
    notes: [{ kind: 'fault', step, detail, stack: stackOf(error) }],
  };
}

/** A line for the person, which is journaled too. */
export function told(step: string, detail: string): Outcome {
  return { person: `belay: ${detail}`, notes: [{ kind: 'told', step, detail }] };
}

/** A fault that would come back at every event: it is journaled each time, and shown once per session. */
export function recurringFault(session: Session, step: string, error: unknown): Outcome {
  const { person = '', notes } = fault(step, error);
  return session.isFirst(person) ? { person, notes } : { notes };
}
