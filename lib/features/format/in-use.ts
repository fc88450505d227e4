import { join } from 'node:path';
import { shownPath } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { lstatOf } from '../../core/system/files.ts';
import { Chooser, nameOf } from './style/chooser.ts';
import { STYLES } from './style/styles.ts';
import { namesIn } from './style/survey.ts';
import { customTool } from './tools/custom.ts';

export interface ToolInUse {
  name: string;
  why: string;
  /** `foreign` is a formatter that belay does not run. */
  state: 'installed' | 'missing' | 'foreign';
  wanted: boolean;
}

const EXTENSIONS = [...new Set(STYLES.flatMap(({ extensions }) => extensions))];
const NOT_A_PACKAGE = /^(?:\.|node_modules$|venv$|vendor$|target$|dist$|build$)/;
const MOST_FOLDERS = 60;

/** The tools for files in `folders`, and why. The first mention of a tool stands. */
function toolsIn(workspace: Workspace, folders: string[]): ToolInUse[] {
  const { config, project } = workspace;
  if (config.format.when === 'never') return [];
  const chooser = new Chooser(workspace);
  const own = config.format.tools.map((entry) => ({ tool: customTool(entry), folder: project.dir, wanted: true }));
  const builtIn = folders.flatMap((folder) =>
    EXTENSIONS.flatMap((extension) => chooser.choose(join(folder, `file.${extension}`), extension)),
  );
  const reasoned = [
    ...builtIn.flatMap((one) => (one.source ? [{ ...one, why: shownPath(workspace, one.source) }] : [])),
    ...builtIn.filter(({ source }) => !source).map((one) => ({ ...one, why: 'the default' })),
    ...own.map((one) => ({ ...one, why: 'format.tools' })),
  ];
  return reasoned
    .filter((one, index) => reasoned.findIndex((other) => nameOf(other) === nameOf(one)) === index)
    .map(({ tool, folder, why, wanted }) => ({
      name: nameOf({ tool }),
      why,
      wanted,
      state: typeof tool === 'string' ? 'foreign' : tool.find(workspace, folder) ? 'installed' : 'missing',
    }));
}

/** For the top of the project and the two levels below it, where the packages of a monorepo lie. */
export function toolsInUse(workspace: Workspace): ToolInUse[] {
  const below = (folder: string) =>
    namesIn(folder)
      .filter((name) => !NOT_A_PACKAGE.test(name))
      .map((name) => join(folder, name))
      .filter((path) => lstatOf(path)?.isDirectory());
  const first = below(workspace.project.dir);
  const folders = [workspace.project.dir, ...first, ...first.flatMap(below)].slice(0, MOST_FOLDERS);
  return toolsIn(workspace, folders).filter(({ state, wanted }) => state === 'installed' || wanted);
}

export function describeTool({ name, why, state }: ToolInUse): string {
  return `${name} (${why}${{ installed: '', missing: '; not installed', foreign: '; left as written' }[state]})`;
}

/** The names of the tools that the project asks for, but that neither it nor PATH has. */
export function missingTools(workspace: Workspace): string[] {
  return toolsIn(workspace, [workspace.project.dir])
    .filter(({ state, wanted }) => wanted && state === 'missing')
    .map(({ name }) => name);
}
