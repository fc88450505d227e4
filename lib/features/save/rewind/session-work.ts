import { hasObjects, mergeTrees } from '../../../core/git/trees.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { allSessions } from '../../../core/session/life.ts';
import { shortId } from '../../../core/session/session.ts';
import { Problem } from '../../../core/system/errors.ts';
import type { Places } from '../../../core/system/system.ts';
import { listSome } from '../../../core/text/shape.ts';
import { workSpansOf, type WorkSpan } from '../turn/work-spans.ts';
import type { Worktree } from '../worktree/worktree.ts';

export interface SessionWork {
  id: string;
  /** Oldest first, and never empty. */
  spans: WorkSpan[];
  last: WorkSpan;
}

/** The session whose id starts with `prefix`, or else the one that last changed the project `here`. */
export function findWork(places: Places, prefix: string | undefined, here: () => Workspace): SessionWork {
  const sessions = allSessions(places).filter(({ id }) => id.startsWith(prefix ?? ''));
  const root = prefix ? undefined : here().project.root;
  const found = sessions.flatMap((session) => {
    const spans = workSpansOf(session).filter(({ project }) => !root || project === root);
    const last = spans.at(-1);
    return last ? { id: session.id, spans, last } : [];
  });
  const exact = found.find(({ id }) => id === prefix);
  if (prefix && !exact && found.length > 1) {
    throw new Problem(`${prefix} could be ${listSome(found.map(({ id }) => id))}. Give more of the id.`);
  }
  const work = exact ?? found.sort((a, b) => a.last.at - b.last.at).at(-1);
  if (work) return work;
  if (!prefix) throw new Problem('No session has changed this project yet.');
  throw new Problem(
    sessions.length > 0 ? `Session ${prefix} changed nothing.` : `There is no session ${prefix}. See: belay report`,
  );
}

/** `tree` with the spans taken back, newest first, or the paths at which that conflicts. */
export async function takeBack(worktree: Worktree, spans: WorkSpan[], tree: string) {
  let result = { tree, conflicts: [] as string[] };
  for (const { from, to } of joined(spans).reverse()) {
    if (result.conflicts.length === 0) result = await mergeTrees(worktree, to, from, result.tree);
  }
  return result;
}

/** Pairs of trees that differ by just the session's work: one pair, unless others changed the same lines in between. */
export async function netSpans(worktree: Worktree, spans: WorkSpan[]): Promise<{ from: string; to: string }[]> {
  const to = spans.at(-1)?.to;
  if (!to || new Set(spans.map(({ branch }) => branch)).size > 1) return joined(spans);
  const { tree, conflicts } = await takeBack(worktree, spans, to);
  return conflicts.length > 0 ? joined(spans) : [{ from: tree, to }];
}

export async function assertKept(worktree: Worktree, id: string, spans: WorkSpan[]): Promise<void> {
  if (
    await hasObjects(
      worktree,
      spans.flatMap(({ from, to }) => [from, to]),
    )
  )
    return;
  throw new Problem(`git no longer has the trees of session ${shortId(id)}: they are kept for 30 days. See: git log`);
}

function joined(spans: WorkSpan[]): { from: string; to: string }[] {
  const pairs: { from: string; to: string }[] = [];
  for (const { from, to } of spans) {
    const last = pairs.at(-1);
    if (last?.to === from) last.to = to;
    else pairs.push({ from, to });
  }
  return pairs;
}
