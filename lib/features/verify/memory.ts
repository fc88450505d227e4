import type { HookContext } from '../../core/hook/context.ts';
import { workIn, type WorkSpan } from '../../core/ownership/spans.ts';
import { shortHash } from '../../core/text/hash.ts';
import type { GateVerdict } from './decide.ts';
import type { Failure } from './failure.ts';
import type { StopSigns } from './handover.ts';

/** What the gate carries from one Stop of a session to the next, in one worktree. */
export interface Memory {
  /** In this turn. */
  blocks: number;
  /** The client starts a new turn when subagents report back. For the count of blocks it is the same one. */
  awaitsSubagents?: boolean;
  /** The signs of the failures that no longer block. */
  givenUpOn?: string[];
  /** Spares running the commands again while nothing changes. */
  lastGivenUp?: { mark?: string; failure?: Failure };
  /** What the agent was last sent back for, and the content that it was left with. */
  lastBlock?: { signs: string[]; content?: string };
  /** The work of turns that began before this has had its verdict. */
  settledAt?: number;
}

interface Lesson extends GateVerdict {
  stop: StopSigns;
  failures: Failure[];
  checked: NonNullable<Memory['lastGivenUp']>;
  content?: string;
}

const MOST_SIGNS = 2000;

export function recall(hook: HookContext, afterBlock = false): Memory {
  const memory = memoOf(hook).read() ?? { blocks: 0 };
  return afterBlock || memory.awaitsSubagents ? memory : { ...memory, blocks: 0 };
}

/** False when there was nothing to forget. */
export function forget(hook: HookContext): boolean {
  const { lastBlock, givenUpOn } = recall(hook);
  if (lastBlock ?? givenUpOn) memoOf(hook).remove();
  return Boolean(lastBlock ?? givenUpOn);
}

export function remember(hook: HookContext, memory: Memory, lesson: Lesson): void {
  memoOf(hook).write(learn(memory, lesson, hook.now()));
}

/** Whether work that an earlier Stop saved here has yet to get its verdict. */
export function awaitsCheck(hook: HookContext): boolean {
  const { settledAt = 0 } = recall(hook);
  const isUnsettled = ({ dir, at, turn = at }: WorkSpan) => dir === hook.project.dir && turn > settledAt;
  return hook.config.verify.run.length > 0 && workIn(hook.session, isUnsettled).length > 0;
}

function learn(memory: Memory, { action, stop, failures, checked, content }: Lesson, now: number): Memory {
  const signs = failures.flatMap((failure) => failure.signs);
  if (action === 'pass') return { blocks: 0, settledAt: now };
  if (action === 'wait') return { ...memory, awaitsSubagents: stop.subagentsWorking };
  if (action === 'block')
    return { ...memory, blocks: memory.blocks + 1, awaitsSubagents: false, lastBlock: { signs, content } };
  const { mark, failure } = checked;
  const givenUpOn = [...new Set([...signs, ...(memory.givenUpOn ?? [])])].slice(0, MOST_SIGNS);
  return { blocks: 0, givenUpOn, lastGivenUp: failure && { mark, failure }, settledAt: now };
}

function memoOf({ session, project }: HookContext) {
  return session.memo<Memory>(`gate-${shortHash(project.dir)}`);
}
