import { accessSync, closeSync, constants, openSync, readSync } from 'node:fs';
import { extname, join, relative } from 'node:path';
import { readonlyGlobs } from '../../core/project/readonly.ts';
import { matchesAnywhere } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { unless } from '../../core/system/errors.ts';
import { realPath, statOf } from '../../core/system/files.ts';
import { isInside } from '../../core/system/paths.ts';
import type { Tool } from './tool.ts';
import { customTool } from './tools/custom.ts';
import { prettier } from './tools/prettier.ts';
import { ruff } from './tools/ruff.ts';
import { shellcheck } from './tools/shellcheck.ts';

export interface Choice {
  tool: Tool;
  /**
   * `expected`: on code, where the tool's absence is worth a word. `if-installed`: on documents and data.
   * `if-configured`: only where the project asks for the tool.
   */
  use: 'expected' | 'if-installed' | 'if-configured';
}

const BUILT_IN: (Choice & { extensions: RegExp; shebang?: RegExp })[] = [
  { tool: prettier, use: 'expected', extensions: /^\.(?:[cm]?[jt]s|[jt]sx)$/ },
  {
    tool: prettier,
    use: 'if-installed',
    extensions: /^\.(?:css|scss|less|vue|html|json[c5]?|ya?ml|mdx?|graphql|gql)$/,
  },
  // Only a plugin parses these.
  {
    tool: prettier,
    use: 'if-configured',
    extensions: /^\.(?:svelte|astro|php|java|rb|xml|sql|liquid|prisma|pug|sol)$/,
  },
  { tool: ruff, use: 'expected', extensions: /^\.pyi?$/, shebang: /^#!.*\b(?:python[\d.]*|uv run)\b/ },
  { tool: shellcheck, use: 'expected', extensions: /^\.(?:sh|bash|ksh|bats)$/, shebang: /^#!.*\b(?:ba|da|k)?sh\b/ },
];

const MACHINE_MADE = /(?:[.-]lock\.(?:json|ya?ml)|\/npm-shrinkwrap\.json|\.min\.\w+)$/;
const OTHER_PEOPLES = /(?:^|\/)(?:\.git|node_modules|\.venv|site-packages)\//;

/** The real path of a file that belay may tidy: in the project, its own, and not read-only. */
export function tidyablePath(workspace: Workspace, path: string): string | undefined {
  const { project, config } = workspace;
  const real = realPath(path);
  const isOurs = isInside(real, project.dir) && !OTHER_PEOPLES.test(relative(project.dir, real));
  if (!isOurs || !isWritableFile(real)) return undefined;
  // A read-only folder may be a link to another place in the project.
  const { inside } = readonlyGlobs(workspace);
  const linked = inside.map((glob) => relative(project.dir, realPath(join(project.dir, glob))));
  const untouchable = [inside, linked, ...config.guard.generated.map(({ paths }) => paths)];
  const isNamedBy = (globs: string[]) => [path, real].some((name) => matchesAnywhere(workspace, globs, name));
  return untouchable.some(isNamedBy) ? undefined : real;
}

/** In the order in which they run. */
export function chooseTools(workspace: Workspace, path: string): Choice[] {
  const own = workspace.config.format.tools.filter(({ paths }) => matchesAnywhere(workspace, paths, path));
  if (own.length > 0) return own.map((entry) => ({ tool: customTool(entry), use: 'expected' }));
  if (MACHINE_MADE.test(path)) return [];
  const extension = extname(path).toLowerCase();
  if (extension) return BUILT_IN.filter(({ extensions }) => extensions.test(extension));
  const firstLine = firstLineOf(path);
  return BUILT_IN.filter(({ shebang }) => shebang?.test(firstLine));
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

/** The names of the tools that the project is configured for, but that neither it nor PATH has. */
export function missingTools(workspace: Workspace): string[] {
  const { project, config } = workspace;
  if (config.format.when === 'never') return [];
  const tools = [prettier, ruff, shellcheck, ...config.format.tools.map(customTool)];
  const missing = tools.filter((tool) => tool.configuredIn(project.dir) && !tool.find(workspace, project.dir));
  return [...new Set(missing.map(({ name }) => name))];
}
