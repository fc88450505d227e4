import type { Outcome } from '../../core/hook/outcome.ts';
import { clip, joinLines } from '../../core/text/shape.ts';
import { dayOf, timeOf } from '../../core/text/units.ts';
import { MOST_BLOCKS, type GateVerdict } from './decide.ts';
import type { Failure } from './failure.ts';

const BLOCK_LIMIT = 1999;

interface Circumstances {
  blocks: number;
  /** When the failure was first seen, if that was before the session began. */
  since?: number;
  /** A worktree that the session is not in. */
  elsewhere?: string;
}

/** Words the verdict for the agent, the person and the journal. */
export function tell(
  { action, inVain }: GateVerdict,
  failures: Failure[],
  { blocks, since, elsewhere }: Circumstances,
): Outcome {
  if (action === 'wait' || action === 'pass') return {};
  const where = elsewhere ? ` in ${elsewhere}` : '';
  const old =
    since !== undefined && `already failed in this way before this session began, on ${dayOf(since)} ${timeOf(since)}`;
  const summary = failures.map((failure) => failure.summary).join('; ');
  const detail = joinLines([elsewhere && `in ${elsewhere}`, summary, old && 'as before the session'], ', ');
  if (action === 'block') {
    const heading = old
      ? `belay: the checks${where} ${old}. Fix the cause if your task covers it, and otherwise say so. You are sent back for it only once.`
      : `belay: ${elsewhere ? `the work${where}` : 'this'} is not ready to hand over (${blocks + 1} of ${MOST_BLOCKS}). Fix the cause without weakening the checks. If you cannot, say what still fails.`;
    const block = joinLines([heading, ...failures.map(({ explanation }) => explanation)], '\n\n');
    return { block: clip(block, BLOCK_LIMIT), notes: [{ kind: 'blocked', step: 'verify', detail }] };
  }
  const state =
    action === 'remind'
      ? 'fail as they did before'
      : inVain
        ? 'still fail, and the agent changed nothing when sent back'
        : `still fail after ${MOST_BLOCKS} tries to fix them`;
  const log = failures[0]?.log;
  return {
    person: joinLines([`belay: the checks${where} ${old || state}. ${summary}`, log && `Full log: ${log}`]),
    notes: [{ kind: 'told', step: 'verify', detail }],
  };
}
