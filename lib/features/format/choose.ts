import { accessSync, closeSync, constants, openSync, readSync } from 'node:fs';
import { extname, relative } from 'node:path';
import { readonlyGlobs } from '../../core/project/readonly.ts';
import { matchesAnywhere } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { unless } from '../../core/system/errors.ts';
import { realName, realPath, statOf } from '../../core/system/files.ts';
import { isInside } from '../../core/system/paths.ts';
import { isKnownKind, type Choice, type Chooser } from './style/chooser.ts';
import { customTool } from './tools/custom.ts';

const SHEBANGS = { py: /^#!.*\b(?:python[\d.]*|uv run)\b/, sh: /^#!.*\b(?:ba|da|k)?sh\b/ };
const MACHINE_MADE = /(?:[.-]lock\.(?:json|ya?ml)|\/npm-shrinkwrap\.json|\.min\.\w+)$/;
const OTHER_PEOPLES = /(?:^|\/)(?:\.git|node_modules|\.venv|site-packages)\//;

/** The real path of a file that belay may tidy. */
export function tidyablePath(workspace: Workspace, path: string): string | undefined {
  const real = ownPath(workspace, path);
  return real && isWritableFile(real) ? real : undefined;
}

/** The real path, if it is in the project, its own, and not under `guard.readonly`. The file need not exist. */
export function ownPath(workspace: Workspace, path: string): string | undefined {
  const { project, config } = workspace;
  const real = realPath(path);
  const isOurs = isInside(real, project.dir) && !OTHER_PEOPLES.test(relative(project.dir, real));
  if (!isOurs) return undefined;
  // A read-only folder may be a link to another place in the project.
  const { inside } = readonlyGlobs(workspace);
  const linked = inside.map((glob) => realName(project.dir, glob));
  const untouchable = [inside, linked, ...config.guard.generated.map(({ paths }) => paths)];
  const isNamedBy = (globs: string[]) => [path, real].some((name) => matchesAnywhere(workspace, globs, name));
  return untouchable.some(isNamedBy) ? undefined : real;
}

/** Whether some tool could take the file. It reads none of the project's settings. */
export function mayHaveTools(workspace: Workspace, path: string): boolean {
  return ownTools(workspace, path).length > 0 || isKnownKind(kindOf(path));
}

/** In the order in which they run. */
export function chooseTools(workspace: Workspace, chooser: Chooser, path: string): Choice[] {
  const own = ownTools(workspace, path);
  return own.length > 0 ? own : chooser.choose(path, kindOf(path));
}

/** The file's extension, or the one that its shebang stands for. Empty for a file that no built-in tool may take. */
export function kindOf(path: string): string {
  if (MACHINE_MADE.test(path)) return '';
  if (extname(path)) return extname(path).slice(1).toLowerCase();
  const firstLine = firstLineOf(path);
  return Object.entries(SHEBANGS).find(([, shebang]) => shebang.test(firstLine))?.[0] ?? '';
}

function ownTools(workspace: Workspace, path: string): Choice[] {
  const setup = { configured: true, wanted: true, folder: workspace.project.dir, projectArgs: '' };
  return workspace.config.format.tools
    .filter(({ paths }) => matchesAnywhere(workspace, paths, path))
    .map((entry) => ({ ...setup, tool: customTool(entry) }));
}

function isWritableFile(path: string): boolean {
  const stats = statOf(path);
  // The mode counts even for root, whom the system lets write anything.
  if (!stats?.isFile() || (stats.mode & 0o222) === 0) return false;
  return (
    unless(['EACCES', 'EPERM', 'EROFS'], () => accessSync(path, constants.R_OK | constants.W_OK) === undefined) ?? false
  );
}

function firstLineOf(path: string): string {
  const start = Buffer.alloc(200);
  const descriptor = openSync(path, 'r');
  try {
    return start.toString('latin1', 0, readSync(descriptor, start)).split('\n', 1).join('');
  } finally {
    closeSync(descriptor);
  }
}
