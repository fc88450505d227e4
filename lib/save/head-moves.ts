import type { Git } from '../git/git.ts';
import { emptyTree } from '../git/trees.ts';

export interface HeadMove {
  from: string;
  to: string;
  branch?: string;
  /** The agent's own commits, as opposed to work that came in from elsewhere. */
  own: boolean;
}

const OWN = /^(commit(?! \(merge\))|cherry-pick|revert|reset|am)\b/;
const MOST_MOVES = 1000;

/** How HEAD got from `start` to where it is, by the reflog, with like moves in a row taken as one. */
export async function headMoves(git: Git, start: string, startBranch?: string): Promise<HeadMove[]> {
  const log = await git.maybe(['log', '-g', `-${MOST_MOVES}`, '--no-show-signature', '--format=%H %gs', 'HEAD', '--']);
  const entries = (log ? log.split('\n') : []).map((line) => ({
    to: line.split(' ')[0] ?? '',
    action: line.slice(line.indexOf(' ') + 1),
  }));
  const since = entries.findIndex(({ to }) => to === start);
  if (since < 0 && start !== (await emptyTree(git))) return [];

  const moves: HeadMove[] = [];
  // The move that left HEAD at `start` may have been to a new branch.
  let [from, branch] = [start, branchAfter(entries[since]?.action) ?? startBranch];
  for (const { to, action } of entries.slice(0, since < 0 ? undefined : since).reverse()) {
    branch = branchAfter(action) ?? branch;
    const [last, own] = [moves.at(-1), OWN.test(action)];
    if (last?.own === own) Object.assign(last, { to, branch });
    else moves.push({ from, to, branch, own });
    from = to;
  }
  return moves;
}

function branchAfter(action = ''): string | undefined {
  return /^checkout: moving from \S+ to (\S+)$/.exec(action)?.[1];
}
