import { closeSync, openSync, readSync } from 'node:fs';
import { extname, relative } from 'node:path';
import { matchesAnywhere } from '../project/user-files.ts';
import type { Workspace } from '../project/workspace.ts';
import { realPath, statOf } from '../system/files.ts';
import { isInside } from '../system/paths.ts';
import type { Tool } from './tool.ts';
import { customTool } from './tools/custom.ts';
import { prettier } from './tools/prettier.ts';
import { ruff } from './tools/ruff.ts';
import { shellcheck } from './tools/shellcheck.ts';

export interface Choice {
  tool: Tool;
  /** `expected`: its absence is worth a word. `if-installed`: it is not. `if-configured`: the project must ask for it. */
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

const OTHER_PEOPLES = /(?:^|\/)(?:\.git|node_modules|\.venv|site-packages)\//;

/** The real path of a file that belay may tidy: in the project, its own, and not read-only. */
export function tidyablePath(workspace: Workspace, path: string): string | undefined {
  const { project, config } = workspace;
  const real = realPath(path);
  const stats = statOf(real);
  const isOurs = isInside(real, project.dir) && !OTHER_PEOPLES.test(relative(project.dir, real));
  if (!isOurs || !stats?.isFile() || (stats.mode & 0o200) === 0) return undefined;
  const untouchable = [config.guard.readonly, ...config.guard.generated.map(({ paths }) => paths)];
  const isNamedBy = (globs: string[]) => [path, real].some((name) => matchesAnywhere(workspace, globs, name));
  return untouchable.some(isNamedBy) ? undefined : real;
}

/** In the order in which they run. */
export function chooseTools(workspace: Workspace, path: string): Choice[] {
  const own = workspace.config.format.tools.filter(({ paths }) => matchesAnywhere(workspace, paths, path));
  if (own.length > 0) return own.map((entry) => ({ tool: customTool(entry), use: 'expected' }));
  const extension = extname(path).toLowerCase();
  if (extension) return BUILT_IN.filter(({ extensions }) => extensions.test(extension));
  const firstLine = firstLineOf(path);
  return BUILT_IN.filter(({ shebang }) => shebang?.test(firstLine));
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
