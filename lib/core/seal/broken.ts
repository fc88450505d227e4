import { readonlyGlobs } from '../project/readonly.ts';
import type { Workspace } from '../project/workspace.ts';
import { globMatcher } from '../system/globs.ts';
import { checkSeal } from './check.ts';
import { MANIFEST } from './manifest.ts';
import { currentSeal, sealedHashes } from './record.ts';

/** Those of the changed, added or removed paths, relative to the worktree, that differ from the seal. */
export async function breakingSeal(workspace: Workspace, paths: string[]): Promise<string[]> {
  try {
    const seal = currentSeal(workspace);
    if (!seal) return [];
    const [isCovered, hashes] = [globMatcher([MANIFEST, ...seal.globs]), sealedHashes(workspace, seal)];
    if (!paths.some((path) => isCovered(path) || hashes.has(path))) return [];
    const differing = new Set((await checkSeal(workspace, seal)).map(({ path }) => path));
    return paths.filter((path) => differing.has(path));
  } catch {
    // The rest of the work must still be saved. Stop's own check of the seal reports the cause.
    return paths.filter(globMatcher([MANIFEST, ...readonlyGlobs(workspace).inside]));
  }
}
