import type { Git } from '../git/git.ts';
import { emptyTree } from '../git/trees.ts';

export interface HeadMove {
  from: string;
  to: string;
  branch?: string;
  /** The agent's own commits, as opposed to work that came in from elsewhere. */
  own: boolean;
}

const OWN = /^(commit(?! \(merge\))|cherry-pick|revert|am)\b/;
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
    const [last, own] = [moves.at(-1), await isOwn(git, action, from, to)];
    if (last?.own === own) Object.assign(last, { to, branch });
    else moves.push({ from, to, branch, own });
    from = to;
  }
  return moves;
}

/** A reset that only drops commits is the agent's doing. One that brings commits in is a pull by another name. */
async function isOwn(git: Git, action: string, from: string, to: string): Promise<boolean> {
  if (!action.startsWith('reset:')) return OWN.test(action);
  return from === to || (await git.maybe(['merge-base', '--is-ancestor', to, from])) !== undefined;
}

function branchAfter(action = ''): string | undefined {
  return /^checkout: moving from \S+ to (\S+)$/.exec(action)?.[1];
}
