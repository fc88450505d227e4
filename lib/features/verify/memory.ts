import type { Events } from '../../core/host/events.ts';
import type { Session } from '../../core/session/session.ts';
import type { GateVerdict } from './decide.ts';
import type { Failure } from './failure.ts';
import type { Pause } from './handover.ts';

/** What the gate carries from one Stop of a session to the next. */
export interface Memory {
  /** In this turn. */
  blocks: number;
  /** The client starts a new turn when subagents report back. For the count of blocks it is the same one. */
  awaitsSubagents?: boolean;
  /** The signs of the failures that no longer block. */
  givenUpOn?: string[];
  /** Spares running the commands again while nothing changes. */
  lastGivenUp?: { mark?: string; failure?: Failure };
}

interface Lesson extends GateVerdict {
  pause: Pause;
  failures: Failure[];
  checked: NonNullable<Memory['lastGivenUp']>;
}

const MOST_SIGNS = 2000;

export function recall(session: Session, { afterBlock }: Events['Stop']): Memory {
  const memory = session.memo<Memory>('gate').read() ?? { blocks: 0 };
  return afterBlock || memory.awaitsSubagents ? memory : { ...memory, blocks: 0 };
}

/** False when there was nothing to forget. */
export function forget(session: Session): boolean {
  const hadMemory = session.memo('gate').read() !== undefined;
  if (hadMemory) session.memo('gate').remove();
  return hadMemory;
}

export function remember(session: Session, memory: Memory, lesson: Lesson): void {
  if (lesson.action === 'pass') forget(session);
  else session.memo('gate').write(learn(memory, lesson));
}

function learn({ blocks, givenUpOn = [], lastGivenUp }: Memory, { action, pause, failures, checked }: Lesson): Memory {
  if (action === 'wait') return { blocks, givenUpOn, lastGivenUp, awaitsSubagents: pause.subagentsWorking };
  if (action === 'block') return { blocks: blocks + 1, givenUpOn, lastGivenUp };
  const signs = new Set([...failures.flatMap((failure) => failure.signs), ...givenUpOn]);
  const { mark, failure } = checked;
  return { blocks: 0, givenUpOn: [...signs].slice(0, MOST_SIGNS), lastGivenUp: failure && { mark, failure } };
}
