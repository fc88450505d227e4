import type { Obstacle } from '../git/obstacle.ts';
import { readable, type RawPath } from '../git/raw-path.ts';
import type { Workspace } from '../project/workspace.ts';
import { recordOf } from '../state/store.ts';
import { listSome, oneLine } from '../text/shape.ts';

/** While someone shapes a worktree's history by hand, belay takes only snapshots there. */
export interface Pause {
  /** Completes "because ...". */
  cause: string;
  /** It ends once none of these is uncommitted. Without them it lasts until `belay resume`. */
  paths?: RawPath[];
  since?: number;
  dir?: string;
}

/** With `uncommitted`, a pause that has served its purpose is left out, though belay has yet to end it. */
export function readPause(workspace: Workspace, uncommitted?: RawPath[]): Pause | undefined {
  const pause = recordOf<Pause>(workspace, 'pause').read();
  const left = new Set(uncommitted);
  return !uncommitted || !pause?.paths || pause.paths.some((path) => left.has(path)) ? pause : undefined;
}

/** A pause that is already in force keeps its cause, and lasts for these paths too. */
export function pauseCommits(workspace: Workspace, cause: string, paths?: RawPath[]): void {
  const earlier = readPause(workspace);
  if (paths && (paths.length === 0 || (earlier && !earlier.paths))) return;
  const pause = paths
    ? { cause: earlier?.cause ?? cause, paths: [...new Set([...(earlier?.paths ?? []), ...paths])] }
    : { cause };
  if (!paths || pause.paths?.length !== earlier?.paths?.length) writePause(workspace, pause);
}

/** Lets go of the paths that are no longer uncommitted, and ends the pause with the last of them. */
export function settlePause(workspace: Workspace, isUncommitted: (path: RawPath) => boolean): void {
  const pause = readPause(workspace);
  const paths = pause?.paths?.filter(isUncommitted);
  if (paths?.length === 0) endPause(workspace);
  else if (pause && paths?.length !== pause.paths?.length) writePause(workspace, { ...pause, paths });
}

export function endPause(workspace: Workspace): void {
  recordOf(workspace, 'pause').remove();
}

export function pauseObstacle({ cause, paths }: Pause): Obstacle {
  const settle = paths
    ? `Commit or discard ${listSome(paths.map((path) => oneLine(readable(path), 60)))}, or run`
    : 'Run';
  return { kind: 'paused', cause, remedy: `${settle} "belay resume"` };
}

function writePause(workspace: Workspace, pause: Pause): void {
  recordOf<Pause>(workspace, 'pause').write({
    since: readPause(workspace)?.since ?? workspace.now(),
    ...pause,
    dir: workspace.project.dir,
  });
}
