import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../../../core/git/git.ts';
import type { Repo } from '../../../core/git/locate.ts';
import { emptyTree, isAncestor } from '../../../core/git/trees.ts';
import { statOf } from '../../../core/system/files.ts';

export interface HeadMove {
  from: string;
  to: string;
  branch?: string;
  /** The agent's own commits, as opposed to work that came in from elsewhere. */
  own: boolean;
}

const OWN = /^(commit(?! \(merge\))|cherry-pick|revert|am)\b/;
const MOST_MOVES = 1000;

/** Marks the present end of HEAD's reflog. It is 0 where git keeps that in a reftable. */
export function reflogMark({ gitDir }: Repo): number {
  return statOf(join(gitDir, 'logs', 'HEAD'))?.size ?? 0;
}

/** How HEAD got from where a turn began to where it is, with like moves in a row taken as one. */
export async function headMoves(git: Git, start: string, startBranch?: string, mark = 0): Promise<HeadMove[]> {
  const log = await git.maybe(['log', '-g', `-${MOST_MOVES}`, '--no-show-signature', '--format=%H %gs', 'HEAD', '--']);
  const entries = (log ? log.split('\n') : []).map((line) => ({
    to: line.split(' ')[0] ?? '',
    action: line.slice(line.indexOf(' ') + 1),
  }));
  // HEAD may have come back to its start on the way, which only the mark shows.
  const added =
    mark > 0 && reflogMark(git.repo) > mark ? readFileSync(join(git.repo.gitDir, 'logs', 'HEAD')).subarray(mark) : '';
  const marked = String(added).split('\n').length - 1;
  const since = entries[marked]?.to === start ? marked : entries.findIndex(({ to }) => to === start);
  if (since < 0 && start !== (await emptyTree(git))) return [];

  const moves: HeadMove[] = [];
  let [from, branch] = [start, startBranch];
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
  return from === to || isAncestor(git, to, from);
}

function branchAfter(action = ''): string | undefined {
  return /^checkout: moving from \S+ to (\S+)$/.exec(action)?.[1];
}
