import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAutoCommit } from '../../../core/git/auto-commit.ts';
import { Git } from '../../../core/git/git.ts';
import type { Repo } from '../../../core/git/locate.ts';
import { emptyTree, isAncestor } from '../../../core/git/trees.ts';
import { statOf } from '../../../core/system/files.ts';

export interface HeadMove {
  from: string;
  to: string;
  /** `commit` is one by hand, and `reset` only takes commits back. `incoming` brings work from elsewhere. */
  kind: 'commit' | 'auto-commit' | 'reset' | 'incoming';
}

const BY_HAND = /^(commit(?! \(merge\))|cherry-pick|revert|am)\b/;
const MOST_MOVES = 1000;

/** Marks the present end of HEAD's reflog. It is 0 where git keeps that in a reftable. */
export function reflogMark(repo: Repo): number {
  return statOf(reflogOf(repo))?.size ?? 0;
}

export function reflogOf({ gitDir }: Repo): string {
  return join(gitDir, 'logs', 'HEAD');
}

/** How HEAD got from `start`, where its reflog ended at `mark`, to `end`. Like moves in a row are taken as one. */
export async function headMoves(git: Git, start: string, end: string, mark: number): Promise<HeadMove[]> {
  const format = '--format=%H%x00%gs%x00%(trailers:only,separator=%x00)';
  const log = await git.maybe(['log', '-g', `-${MOST_MOVES}`, '--no-show-signature', format, 'HEAD', '--']);
  const all = (log ? log.split('\n') : []).map((line) => line.split('\0'));
  // HEAD may have moved again since `end` was read.
  const later = all.findIndex(([to]) => to === end);
  // It may also have come back to its start on the way, which only the mark shows.
  const added = mark > 0 && reflogMark(git.repo) > mark ? readFileSync(reflogOf(git.repo)).subarray(mark) : '';
  const marked = String(added).split('\n').length - 1;
  const since = all[marked]?.[0] === start ? marked : all.findIndex(([to], index) => index >= later && to === start);
  if (later < 0 || (since < 0 && start !== (await emptyTree(git))))
    return start === end ? [] : [{ from: start, to: end, kind: 'incoming' }];

  const moves: HeadMove[] = [];
  let from = start;
  for (const [to = '', action = '', ...trailers] of all.slice(later, since < 0 ? undefined : since).reverse()) {
    if (to === from) continue;
    const [last, kind] = [moves.at(-1), await kindOf(git, action, trailers.join('\n'), from, to)];
    if (last?.kind === kind) last.to = to;
    else moves.push({ from, to, kind });
    from = to;
  }
  return moves;
}

async function kindOf(git: Git, action: string, trailers: string, from: string, to: string): Promise<HeadMove['kind']> {
  // A reset that brings commits in is a pull by another name.
  if (action.startsWith('reset:')) return (await isAncestor(git, to, from)) ? 'reset' : 'incoming';
  if (action.startsWith('commit (belay') || (/^commit( \(initial\))?:/.test(action) && isAutoCommit(trailers)))
    return 'auto-commit';
  return BY_HAND.test(action) ? 'commit' : 'incoming';
}
