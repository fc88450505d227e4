import type { Workspace } from '../project/workspace.ts';
import { checkSeal } from './check.ts';
import { currentSeal } from './record.ts';

/** Those of the changed, added or removed paths, relative to the worktree, that differ from the seal. */
export async function breakingSeal(workspace: Workspace, paths: string[]): Promise<string[]> {
  const seal = paths.length > 0 && currentSeal(workspace);
  if (!seal) return [];
  const differing = new Set((await checkSeal(workspace, seal)).map(({ path }) => path));
  return paths.filter((path) => differing.has(path));
}
