import { totalTokens, type Note, type Tokens } from '../../core/journal/entry.ts';

export type Usage = Extract<Note, { kind: 'usage' }>;

/** What a session spent from the first of its notes to the last. Each holds its totals so far. */
export function spentIn(notes: Usage[]): { tokens?: Tokens; costUsd?: number } {
  // The last Stop's totals can reach the journal after SessionEnd's, which alone have the cost.
  const inOrder = notes.toSorted(
    (a, b) => totalTokens(a.tokens) - totalTokens(b.tokens) || (a.costUsd ?? -1) - (b.costUsd ?? -1),
  );
  const [before, last] = [inOrder[0]?.before, inOrder.at(-1)];
  if (!last || !before) return { tokens: last?.tokens, costUsd: last?.costUsd };
  const since = (kind: keyof Tokens) => last.tokens[kind] - before.tokens[kind];
  const tokens = {
    input: since('input'),
    output: since('output'),
    cacheRead: since('cacheRead'),
    cacheWrite: since('cacheWrite'),
  };
  if (last.costUsd === undefined) return { tokens };
  // The client prices a run only as it ends, so one that began before the period is shared out by its tokens.
  const { priced = { costUsd: 0, tokens: 0 } } = before;
  const unpriced = totalTokens(last.tokens) - priced.tokens;
  return { tokens, costUsd: (last.costUsd - priced.costUsd) * (unpriced > 0 ? totalTokens(tokens) / unpriced : 1) };
}
