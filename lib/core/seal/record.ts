import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readonlyGlobs } from '../project/readonly.ts';
import type { Workspace } from '../project/workspace.ts';
import { pathOf } from '../state/locate.ts';
import { RECORDS } from '../state/records.ts';
import { recordOf } from '../state/store.ts';
import { Problem } from '../system/errors.ts';
import { isFile, readText } from '../system/files.ts';
import { replaceFile } from '../system/private-files.ts';
import { MEGABYTE } from '../text/units.ts';
import { hashOf } from './hash.ts';
import { isSealed } from './location.ts';
import { MANIFEST, parseManifest, type Hashes } from './manifest.ts';

const MANIFEST_LIMIT = 256 * MEGABYTE;

/** The seal in force. It is kept with a copy of the manifest in belay's state, since a script can rewrite the project's. */
export interface Seal {
  manifestHash: string;
  globs: string[];
  files: number;
  backup?: string;
}

export function keptManifest({ places, project }: Workspace, { manifestHash }: Seal): string {
  return pathOf(places, 'sealCopy', { root: project.root, name: manifestHash.slice(0, 16) });
}

export function storedSeal(workspace: Workspace): Seal | undefined {
  return recordOf<Seal>(workspace, 'seal').read();
}

/** In a clone, the committed manifest becomes the seal when it is first seen. */
export function currentSeal(workspace: Workspace): Seal | undefined {
  return storedSeal(workspace) ?? (isSealed(workspace) ? storeSeal(workspace) : undefined);
}

/** Puts the project's manifest in force. */
export function storeSeal(workspace: Workspace, backup?: string): Seal {
  const path = join(workspace.project.dir, MANIFEST);
  const files = parseManifest(readText(path, MANIFEST_LIMIT) ?? '').size;
  const content = readFileSync(path);
  const seal = { manifestHash: hashOf(content), globs: readonlyGlobs(workspace).inside, files, backup };
  const before = storedSeal(workspace);
  replaceFile(keptManifest(workspace, seal), content, RECORDS.sealCopy);
  recordOf(workspace, 'seal').write(seal);
  if (before && before.manifestHash !== seal.manifestHash) rmSync(keptManifest(workspace, before), { force: true });
  return seal;
}

export function sealedHashes(workspace: Workspace, seal: Seal): Hashes {
  if (!mendKeptManifest(workspace, seal))
    throw new Problem(`belay's copy of ${MANIFEST} is gone or damaged. Seal again with: belay seal`);
  return parseManifest(readText(keptManifest(workspace, seal), MANIFEST_LIMIT) ?? '');
}

/** Rebuilds a lost or damaged copy from the project's manifest. False when that one is not as sealed either. */
export function mendKeptManifest(workspace: Workspace, seal: Seal): boolean {
  const [kept, own] = [keptManifest(workspace, seal), join(workspace.project.dir, MANIFEST)];
  const whole = [kept, own].find((path) => isFile(path) && hashOf(readFileSync(path)) === seal.manifestHash);
  if (whole === own) replaceFile(kept, readFileSync(own), RECORDS.sealCopy);
  return whole !== undefined;
}

/** When the files that a later seal found different had been changed. */
export function readRevisions(workspace: Workspace): Map<string, number> {
  return new Map(recordOf<{ files: [string, number][] }>(workspace, 'sealRevisions').read()?.files);
}

export function addRevisions(workspace: Workspace, revisions: [string, number][]): void {
  const files = [...new Map([...readRevisions(workspace), ...revisions])];
  recordOf(workspace, 'sealRevisions').write({ files });
}
