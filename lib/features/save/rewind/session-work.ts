import { treesOf, treeWith } from '../../../core/git/tree-with.ts';
import { diffTrees, emptyTree, mergeTrees, missingObjects, treeOf, type TreeChange } from '../../../core/git/trees.ts';
import { keptFilesOf, type KeptFile } from '../../../core/loss/kept-files.ts';
import { writeLedger } from '../../../core/ownership/ledger.ts';
import { workSpansOf, type WorkSpan } from '../../../core/ownership/spans.ts';
import { turnsIn } from '../../../core/ownership/turns.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { allSessions } from '../../../core/session/life.ts';
import { isMeantBy, shortId } from '../../../core/session/session.ts';
import { Problem } from '../../../core/system/errors.ts';
import type { Places } from '../../../core/system/system.ts';
import { mapLimited } from '../../../core/system/waiting.ts';
import { listSome } from '../../../core/text/shape.ts';
import { withMutex } from '../locks/mutex.ts';
import { look } from '../turn/look.ts';
import { inLayers, recordWorkSpans } from '../turn/work-spans.ts';
import { whyUnsavable, Worktree } from '../worktree/worktree.ts';
import { stillLost } from './restore-copies.ts';

export interface SessionWork {
  id: string;
  /** Both are oldest first, and one of them is not empty. */
  spans: WorkSpan[];
  kept: KeptFile[];
  last: WorkSpan | KeptFile;
}

/** The session whose id starts with `prefix`, or else the one that last changed the project `here`. */
export function findWork(
  places: Places,
  prefix: string | undefined,
  here: () => Workspace,
  agentsOnly = false,
): SessionWork {
  const sessions = allSessions(places).filter(({ id }) => isMeantBy(prefix ?? '', id));
  const root = prefix ? undefined : here().project.root;
  const found = sessions.flatMap((session) => {
    const isHere = ({ project }: { project: string }) => !root || project === root;
    const [spans, kept] = [workSpansOf(session).filter(isHere), keptFilesOf(session).filter(isHere)];
    const last = [...spans, ...stillLost(kept)].sort((a, b) => a.at - b.at).at(-1);
    return last && (prefix || !agentsOnly || kept.length > 0 || spans.some(({ takesBack }) => !takesBack))
      ? { id: session.id, spans, kept, last }
      : [];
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

/** Brings the spans of the sessions in a worktree up to the present, since they may be mid-turn or have been rewound. */
export async function catchUp(workspace: Workspace): Promise<void> {
  const turns = turnsIn(workspace, workspace.project.dir);
  if (turns.length === 0 || whyUnsavable(workspace)) return;
  using worktree = new Worktree(workspace);
  await withMutex(worktree, async () => {
    const { ledger } = await look(worktree);
    for (const turn of turns) await recordWorkSpans(worktree, ledger, turn);
    writeLedger(workspace, ledger);
  });
}

/** What the spans changed, all told. There is more than one layer where someone else came between. */
export async function netChanges(worktree: Worktree, id: string, spans: WorkSpan[]): Promise<TreeChange[][]> {
  if (
    (
      await missingObjects(
        worktree,
        spans.flatMap(({ from, to }) => [from, to]),
      )
    ).length > 0
  )
    throw new Problem(`git no longer has the trees of session ${shortId(id)}: they are kept for 30 days. See: git log`);
  return inLayers((await mapLimited(spans, 4, ({ from, to }) => diffTrees(worktree, from, to))).flat());
}

/** `tree` with the layers taken back, newest first, or the paths at which that conflicts. */
export async function takeBack(worktree: Worktree, layers: TreeChange[][], tree: string) {
  let result = { tree: await treeOf(worktree, tree), conflicts: [] as string[] };
  for (const layer of layers.toReversed()) {
    if (result.conflicts.length > 0) break;
    const { from, to } = await treesOf(worktree, result.tree, layer);
    result = await mergeTrees(worktree, to, from, result.tree);
  }
  return result;
}

/** Pairs of trees that differ by just the layers: one pair, unless others changed the same lines in between. */
export async function asPairs(worktree: Worktree, layers: TreeChange[][]): Promise<{ from: string; to: string }[]> {
  const empty = await emptyTree(worktree);
  const latest = new Map(layers.flat().map(({ path, after }) => [path, after]));
  const to = await treeWith(worktree, empty, [...latest.values()]);
  const { tree, conflicts } = await takeBack(worktree, layers, to);
  return conflicts.length > 0
    ? Promise.all(layers.map((layer) => treesOf(worktree, empty, layer)))
    : [{ from: tree, to }];
}
