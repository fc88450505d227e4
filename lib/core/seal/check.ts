import type { Workspace } from '../project/workspace.ts';
import { statOf } from '../system/files.ts';
import { forEachPaced } from '../system/walk.ts';
import { MEGABYTE } from '../text/units.ts';
import { listCovered } from './covered.ts';
import { hashFile } from './hash.ts';
import { MANIFEST } from './manifest.ts';
import { progressMeter, type ShowProgress } from './progress.ts';
import { sealedHashes, type Seal } from './record.ts';
import { foldersUnchanged, QUICK_PATHS, readSightings, stampOf, watchFolders, writeSightings } from './sightings.ts';

/** The most that is hashed after a shell command. */
const QUICK_BYTES = 32 * MEGABYTE;

export interface Difference {
  path: string;
  /** A file is missing, not removed, when it was never in this worktree: data that git ignores, in a clone. */
  kind: 'changed' | 'added' | 'removed' | 'missing';
  /** Tells one change of a file from the next. */
  stamp: string;
  sealedHash?: string;
  sealedSize?: number;
}

interface Effort {
  /** Hash also the files that look as they did. */
  everything?: boolean;
  /** Leave for a later check what is too much to hash now. */
  quick?: boolean;
  progress?: ShowProgress;
}

/** A check that a tool call can wait for. Undefined when the seal is large and none of its folders has changed. */
export async function checkQuickly(workspace: Workspace, seal: Seal): Promise<Difference[] | undefined> {
  if (seal.files > QUICK_PATHS && foldersUnchanged(workspace, seal)) return undefined;
  return checkSeal(workspace, seal, { quick: true });
}

export async function checkSeal(workspace: Workspace, seal: Seal, effort: Effort = {}): Promise<Difference[]> {
  const { dir } = workspace.project;
  const hashes = sealedHashes(workspace, seal).set(MANIFEST, seal.manifestHash);
  const sightings = readSightings(workspace, seal);
  const { files, folders } = await listCovered(workspace, seal.globs);
  const differences = files
    .filter((path) => !hashes.has(path))
    .map((path): Difference => ({ path, kind: 'added', stamp: '' }));
  const differs = (path: string, kind: Difference['kind'], stamp = '') =>
    differences.push({ path, kind, stamp, sealedHash: hashes.get(path), sealedSize: sightings.get(path)?.sealedSize });

  const suspects: Suspect[] = [];
  await forEachPaced(workspace, hashes.keys(), (path) => {
    const [stats, last] = [statOf(`${dir}/${path}`), sightings.get(path)];
    const stamp = stampOf(stats);
    if (!stats?.isFile()) differs(path, last ? 'removed' : 'missing');
    else if (stats.size !== (last?.sealedSize ?? stats.size)) differs(path, 'changed', stamp);
    else if (effort.everything || stamp !== last?.stamp) suspects.push({ path, stamp, size: stats.size });
    else if (!last.intact) differs(path, 'changed', stamp);
  });

  const due = effort.quick ? affordable(suspects) : suspects;
  const total = due.reduce((sum, { size }) => sum + size, 0);
  const meter = progressMeter(workspace, 'Hashed', total, effort.progress);
  for (const { path, stamp, size } of due) {
    const intact = (await hashFile(workspace, `${dir}/${path}`, meter)) === hashes.get(path);
    sightings.set(path, { stamp, intact, sealedSize: intact ? size : sightings.get(path)?.sealedSize });
    if (!intact) differs(path, 'changed', stamp);
  }
  if (due.length > 0) writeSightings(workspace, seal, sightings);
  if (seal.files > QUICK_PATHS) watchFolders(workspace, seal, folders);
  return differences.sort((a, b) => (a.path < b.path ? -1 : 1));
}

interface Suspect {
  path: string;
  stamp: string;
  size: number;
}

function affordable(suspects: Suspect[]): Suspect[] {
  let bytes = 0;
  const smallestFirst = suspects.toSorted((a, b) => a.size - b.size).slice(0, QUICK_PATHS + 1);
  return smallestFirst.filter(({ size }) => (bytes += size) <= QUICK_BYTES);
}
