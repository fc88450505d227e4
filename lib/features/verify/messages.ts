import type { Outcome } from '../../core/hook/outcome.ts';
import { clip, joinLines } from '../../core/text/shape.ts';
import { MOST_BLOCKS, type GateVerdict } from './decide.ts';
import type { Failure } from './failure.ts';

const BLOCK_LIMIT = 1999;

/** Words the verdict for the agent, the person and the journal. */
export function tell({ action }: GateVerdict, failures: Failure[], blocksSoFar: number): Outcome {
  if (action === 'wait' || action === 'pass') return {};
  const detail = failures.map(({ summary }) => summary).join('; ');
  if (action === 'block') {
    const heading =
      `belay: this is not ready to hand over (${blocksSoFar + 1} of ${MOST_BLOCKS}). ` +
      'Fix the cause without weakening the checks. If you cannot, say what still fails.';
    const block = joinLines([heading, ...failures.map(({ explanation }) => explanation)], '\n\n');
    return { block: clip(block, BLOCK_LIMIT), notes: [{ kind: 'blocked', step: 'verify', detail }] };
  }
  const state = action === 'let go' ? `still fail after ${MOST_BLOCKS} tries to fix them` : 'fail as they did before';
  const log = failures[0]?.log;
  return {
    person: joinLines([`belay: the checks ${state}. ${detail}`, log && `Full log: ${log}`]),
    notes: [{ kind: 'told', step: 'verify', detail }],
  };
}
