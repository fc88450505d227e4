import type { Workspace } from '../../core/project/workspace.ts';
import { customTool } from './tools/custom.ts';
import { prettier } from './tools/prettier.ts';
import { ruff } from './tools/ruff.ts';
import { shellcheck } from './tools/shellcheck.ts';

/** The names of the tools that the project is configured for, but that neither it nor PATH has. */
export function missingTools(workspace: Workspace): string[] {
  const { project, config } = workspace;
  if (config.format.when === 'never') return [];
  const tools = [prettier, ruff, shellcheck, ...config.format.tools.map(customTool)];
  const missing = tools.filter((tool) => tool.configuredIn(project.dir) && !tool.find(workspace, project.dir));
  return [...new Set(missing.map(({ name }) => name))];
}
