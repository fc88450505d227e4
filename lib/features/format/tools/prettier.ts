import { basename, dirname, join } from 'node:path';
import { foldersToSearch } from '../../../core/project/user-files.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { isFile, realPath } from '../../../core/system/files.ts';
import { isInside, upwards } from '../../../core/system/paths.ts';
import { escapeRegExp } from '../../../core/text/shape.ts';
import type { Finding } from '../findings.ts';
import { findProgram } from '../programs.ts';
import { restyle, type Formatted } from '../restyle.ts';
import type { Job, Tool } from '../tool.ts';
import { askPrettierCommand } from './prettier-command.ts';
import { askPrettier, dropStaleThread } from './prettier-pool.ts';

const MODULES = ['js', 'cjs', 'mjs', 'ts', 'cts', 'mts'];
const CONFIG_FILES = [
  '.prettierrc',
  ...['json', 'json5', 'yaml', 'yml', 'toml', ...MODULES].map((extension) => `.prettierrc.${extension}`),
  ...MODULES.map((extension) => `prettier.config.${extension}`),
];
export const PRETTIER_CONFIG = new RegExp(`^(?:${CONFIG_FILES.map(escapeRegExp).join('|')})$`);

export const prettier: Tool = { name: 'prettier', find: findPackage, run: formatAll };

/** The package's folder, so that prettier can run through its API, or else its command. */
function findPackage(workspace: Workspace, folder: string): string | undefined {
  const own = foldersToSearch(workspace, folder).map((dir) => join(dir, 'node_modules', 'prettier'));
  const isPackage = (dir: string) => basename(dir) === 'prettier' && isFile(join(dir, 'package.json'));
  const nearest = own.find(isPackage);
  const command = nearest ? undefined : findProgram('prettier', workspace, folder);
  return command ? ([...upwards(realPath(command))].find(isPackage) ?? command) : nearest;
}

async function formatAll(job: Job): Promise<Finding[]> {
  const { hook, program } = job;
  const findings: Finding[] = [];
  dropStaleThread();
  for (const file of job.files) {
    hook.signal.throwIfAborted();
    const { path } = file;
    const ask = (text: string) =>
      isFile(program) ? askPrettierCommand(job, path, text) : askPackage(hook, program, path, text);
    findings.push(...(await restyle(job, file, ask)));
  }
  return findings;
}

/** `program` is the folder of the package. */
export function askPackage(
  workspace: Workspace,
  program: string,
  path: string,
  text: string,
  isAhead = false,
): Promise<Formatted> {
  const folders = foldersToSearch(workspace, dirname(path)).filter((folder) => isInside(folder, workspace.project.dir));
  const watched = folders.flatMap((folder) =>
    [...CONFIG_FILES, '.editorconfig', 'package.json', 'package.yaml'].map((name) => join(folder, name)),
  );
  return askPrettier({ program, path, text, folders, isAhead }, watched);
}
