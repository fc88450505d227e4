import { relative } from 'node:path';
import { expandPath } from '../system/paths.ts';
import type { Workspace } from './workspace.ts';

/** The read-only globs, relative to the project, however the configuration spells them. */
export function readonlyGlobs({ config, project, places }: Workspace): { inside: string[]; outside: string[] } {
  const globs = config.guard.readonly.map((glob) =>
    /^[~/]/.test(glob) ? relative(project.root, expandPath(glob, project.root, places)) : glob,
  );
  const isOutside = (glob: string) => /^\.\.(\/|$)/.test(glob);
  return { inside: globs.filter((glob) => !isOutside(glob)), outside: globs.filter(isOutside) };
}
