import { chmodSync, rmSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { readonlyGlobs } from '../project/readonly.ts';
import type { Workspace } from '../project/workspace.ts';
import { removeRecords } from '../state/remove.ts';
import { Problem, unless } from '../system/errors.ts';
import { isFile, statOf } from '../system/files.ts';
import { writeWhole } from '../system/write-whole.ts';
import { backUp, checkBackupFolder } from './backup.ts';
import { listCovered } from './covered.ts';
import { hashFile } from './hash.ts';
import { isSealed } from './location.ts';
import { formatManifest, MANIFEST, type Hashes } from './manifest.ts';
import { progressMeter, type ShowProgress } from './progress.ts';
import { addRevisions, mendKeptManifest, sealedHashes, storedSeal, storeSeal } from './record.ts';
import { stampOf, watchFolders, writeSightings, type Sightings } from './sightings.ts';

const ANYONE_WRITES = 0o222;
const OWNER_WRITES = 0o200;

export interface Sealed {
  files: string[];
  bytes: number;
  /** What differs from the seal before this one. */
  accepted: string[];
  /** Files whose permissions cannot be changed, as on a shared drive. */
  stillWritable: string[];
  /** Pipes, links to nothing, names that are not UTF-8, and paths outside the project. */
  skipped: string[];
}

export async function sealData(workspace: Workspace, backup?: string, progress?: ShowProgress): Promise<Sealed> {
  const { dir } = workspace.project;
  const { inside, outside } = readonlyGlobs(workspace);
  const listing = await listCovered(workspace, inside);
  const files = listing.files.filter((path) => isFile(join(dir, path))).sort();
  if (files.length === 0) {
    const where = inside.join(', ') || 'a read-only path';
    throw new Problem(`The project has no files under ${where}. Name its raw data in [guard] readonly.`);
  }
  if (backup) checkBackupFolder(workspace, backup, listing.folders);

  const bytes = files.reduce((sum, path) => sum + (statOf(join(dir, path))?.size ?? 0), 0);
  const meter = progressMeter(workspace, 'Sealed', bytes, progress);
  const hashes: Hashes = new Map();
  const sightings: Sightings = new Map();
  const stillWritable: string[] = [];
  for (const path of files) {
    const file = join(dir, path);
    if (!changeMode(file, (mode) => mode & ~ANYONE_WRITES)) stillWritable.push(path);
    // Stamped first, so that a write during the hashing shows at the next check.
    sightings.set(path, intact(statOf(file)));
    const hash = await hashFile(workspace, file, meter);
    hashes.set(path, hash);
    if (backup) await backUp(workspace, backup, path, hash);
  }

  const before = storedSeal(workspace);
  const earlier = before && mendKeptManifest(workspace, before) ? sealedHashes(workspace, before) : hashes;
  const accepted = [...new Set([...earlier.keys(), ...files])].filter((path) => earlier.get(path) !== hashes.get(path));
  const manifest = join(dir, MANIFEST);
  writeWhole(manifest, formatManifest(hashes));
  const seal = storeSeal(workspace, backup ?? before?.backup);
  writeSightings(workspace, seal, sightings.set(MANIFEST, intact(statOf(manifest))));
  watchFolders(workspace, seal, listing.folders);
  const revised = accepted.filter((path) => earlier.has(path) && hashes.has(path));
  addRevisions(
    workspace,
    revised.map((path) => [path, statOf(join(dir, path))?.mtimeMs ?? 0]),
  );
  const skipped = [...outside, ...listing.files.filter((path) => !hashes.has(path))];
  return { files, bytes, accepted, stillWritable, skipped };
}

/** Gives the owner write permission back and forgets the seal. Resolves to the number of files, if there was one. */
export async function unsealData(workspace: Workspace): Promise<number | undefined> {
  if (!isSealed(workspace)) return undefined;
  const { dir } = workspace.project;
  const { files } = await listCovered(workspace, storedSeal(workspace)?.globs ?? readonlyGlobs(workspace).inside);
  for (const path of files) changeMode(join(dir, path), (mode) => mode | OWNER_WRITES);
  rmSync(join(dir, MANIFEST), { force: true });
  await removeRecords(workspace.places, ['seal', 'sealCopy', 'sealRevisions', 'sightings'], {
    root: workspace.project.root,
  });
  return files.length;
}

function intact(stats: Stats | undefined) {
  return { stamp: stampOf(stats), intact: true, sealedSize: stats?.size };
}

function changeMode(file: string, change: (mode: number) => number): boolean {
  const mode = statOf(file)?.mode ?? 0;
  if (change(mode) === mode) return true;
  return unless(['EPERM', 'EROFS', 'ENOTSUP', 'EACCES'], () => (chmodSync(file, change(mode)), true)) ?? false;
}
