import { basename, relative } from 'node:path';
import { onDisk, readable, type RawPath } from '../../../core/git/raw-path.ts';
import { ABSENT, diffTrees, type TreeChange } from '../../../core/git/trees.ts';
import { Session } from '../../../core/session/session.ts';
import { lstatOf, realPath } from '../../../core/system/files.ts';
import { upwards } from '../../../core/system/paths.ts';
import type { Worktree } from '../worktree/worktree.ts';
import { filesWritten } from './activity.ts';
import { mergingIn } from './record-turn.ts';
import { turnsInProject, type Turn } from './turns.ts';

/** Tells which of the changes that a turn shows are not its work. In doubt it is not, since undo removes a turn's work. */
export async function foreignTest(worktree: Worktree, turn: Turn, changes: TreeChange[], diedAt?: number) {
  const theirs = writtenByOthers(worktree, turn);
  const incoming = await incomingPaths(worktree, turn);
  const ignoresChanged = changes.some(({ path }) => basename(path) === '.gitignore');
  const wasIgnored = ({ path, before }: TreeChange) =>
    ignoresChanged && before.mode === ABSENT && changedAt(worktree, path) < turn.started;
  const heldBefore = new Set(turn.heldBefore);
  const wasHeld = (name: string) =>
    heldBefore.size > 0 && [...upwards(name, '.')].some((each) => heldBefore.has(each) || heldBefore.has(`${each}/`));
  return (change: TreeChange) =>
    theirs.has(readable(change.path)) ||
    incoming.has(change.path) ||
    wasHeld(readable(change.path)) ||
    wasIgnored(change) ||
    (diedAt !== undefined && changedAt(worktree, change.path) > diedAt);
}

/** A merge that waits across the start or the end of a turn has changed files, but not yet moved HEAD. */
async function incomingPaths(worktree: Worktree, turn: Turn): Promise<Set<RawPath>> {
  const merging = mergingIn(worktree.workspace) ?? turn.merging;
  const fork = merging && (await worktree.maybe(['merge-base', turn.base, merging]));
  return new Set(merging && fork ? (await diffTrees(worktree, fork, merging)).map(({ path }) => path) : []);
}

/** A deletion is dated by the nearest folder that is left. */
function changedAt({ repo }: Worktree, path: RawPath): number {
  for (const each of upwards(path, '.')) {
    const stats = lstatOf(onDisk(repo, each));
    if (stats) return stats.ctimeMs;
  }
  return Infinity;
}

function writtenByOthers({ workspace }: Worktree, turn: Turn): Set<string> {
  const written = (id: string) =>
    [...filesWritten(new Session(workspace.places, id), turn.started)].map((path) =>
      relative(turn.dir, realPath(path)),
    );
  const others = turnsInProject(workspace).filter(({ session, dir }) => session !== turn.session && dir === turn.dir);
  const theirs = new Set(others.flatMap(({ session }) => written(session)));
  if (theirs.size > 0) for (const path of written(turn.session)) theirs.delete(path);
  return theirs;
}
