import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readonlyGlobs } from '../project/readonly.ts';
import type { Workspace } from '../project/workspace.ts';
import { Problem } from '../system/errors.ts';
import { readText } from '../system/files.ts';
import { readRecord, replaceFile, writeRecord } from '../system/private-files.ts';
import { MEGABYTE } from '../text/units.ts';
import { hashOf } from './hash.ts';
import { isSealed, sealFile, sealFolder } from './location.ts';
import { MANIFEST, parseManifest, type Hashes } from './manifest.ts';

const MANIFEST_LIMIT = 256 * MEGABYTE;

/** The seal in force. It is kept with a copy of the manifest in belay's state, since a script can rewrite the project's. */
export interface Seal {
  manifestHash: string;
  globs: string[];
  files: number;
  backup?: string;
}

export function keptManifest(workspace: Workspace, { manifestHash }: Seal): string {
  return join(sealFolder(workspace), `${manifestHash.slice(0, 16)}.sha256`);
}

export function storedSeal(workspace: Workspace): Seal | undefined {
  return readRecord<Seal>(sealFile(workspace));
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
  replaceFile(keptManifest(workspace, seal), content, { flush: true });
  writeRecord(sealFile(workspace), seal, { flush: true });
  if (before && before.manifestHash !== seal.manifestHash) rmSync(keptManifest(workspace, before), { force: true });
  return seal;
}

export function sealedHashes(workspace: Workspace, seal: Seal): Hashes {
  const text = readText(keptManifest(workspace, seal), MANIFEST_LIMIT);
  if (text === undefined) throw new Problem(`belay's copy of ${MANIFEST} is gone. Seal again with: belay seal`);
  return parseManifest(text);
}

/** When the files that a later seal found different had been changed. */
export function readRevisions(workspace: Workspace): Map<string, number> {
  return new Map(readRecord<{ files: [string, number][] }>(join(sealFolder(workspace), 'revisions.json'))?.files);
}

export function addRevisions(workspace: Workspace, revisions: [string, number][]): void {
  const files = [...new Map([...readRevisions(workspace), ...revisions])];
  writeRecord(join(sealFolder(workspace), 'revisions.json'), { files });
}
