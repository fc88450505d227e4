import { basename, dirname, join } from 'node:path';
import { foldersToSearch } from '../../../core/project/user-files.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { isFile, realPath } from '../../../core/system/files.ts';
import { isInside, upwards } from '../../../core/system/paths.ts';
import { SYNTAX, type Finding } from '../findings.ts';
import { findProgram } from '../programs.ts';
import type { SourceFile } from '../source-file.ts';
import { holdsAny, mentions, type Job, type Tool } from '../tool.ts';
import { askPrettierCommand } from './prettier-command.ts';
import { askPrettier, dropStaleThread } from './prettier-pool.ts';

const MODULES = ['js', 'cjs', 'mjs', 'ts', 'cts', 'mts'];
const CONFIG_FILES = [
  '.prettierrc',
  ...['json', 'json5', 'yaml', 'yml', 'toml', ...MODULES].map((extension) => `.prettierrc.${extension}`),
  ...MODULES.map((extension) => `prettier.config.${extension}`),
];
/** The key's value is a table or the name of a shared configuration, where a dependency's is a version. */
const IN_PACKAGE_JSON = /"prettier"\s*:\s*(?:\{|"(?!latest"|next"|\w+:|prettier\s)(?:@|\.|[a-z])[^"\s]*")/;
const OTHER_FORMATTERS = ['biome.json', 'biome.jsonc', 'dprint.json', '.dprint.json', 'deno.json', 'deno.jsonc'];

export const prettier: Tool = {
  name: 'prettier',
  find: findPackage,
  configuredIn: (folder) =>
    holdsAny(folder, CONFIG_FILES) ||
    mentions(folder, 'package.json', IN_PACKAGE_JSON) ||
    mentions(folder, 'package.yaml', /^prettier:/m),
  run: formatAll,
};

/** The package's folder, so that prettier can run through its API, or else its command. */
function findPackage(workspace: Workspace, folder: string): string | undefined {
  const own = foldersToSearch(workspace, folder).map((dir) => join(dir, 'node_modules', 'prettier'));
  const isPackage = (dir: string) => basename(dir) === 'prettier' && isFile(join(dir, 'package.json'));
  const nearest = own.find(isPackage);
  const command = nearest ? undefined : findProgram('prettier', workspace, folder);
  return command ? ([...upwards(realPath(command))].find(isPackage) ?? command) : nearest;
}

async function formatAll(job: Job): Promise<Finding[]> {
  const { hook, configured } = job;
  const findings: Finding[] = [];
  dropStaleThread();
  for (const file of job.files) {
    hook.signal.throwIfAborted();
    const folders = foldersToSearch(hook, dirname(file.path)).filter((folder) => isInside(folder, hook.project.dir));
    if (!configured && folders.some((folder) => holdsAny(folder, OTHER_FORMATTERS))) continue;
    findings.push(...(await formatOne(job, file, folders)));
  }
  return findings;
}

async function formatOne(job: Job, file: SourceFile, folders: string[]): Promise<Finding[]> {
  const [{ program, configured }, { path }] = [job, file];
  const watched = folders.flatMap((folder) =>
    [...CONFIG_FILES, '.editorconfig', 'package.json', 'package.yaml'].map((name) => join(folder, name)),
  );
  const ask = (text: string) =>
    isFile(program) ? askPrettierCommand(job, path, text) : askPrettier({ program, path, text, folders }, watched);
  const { formatted, syntaxError } = await ask(file.text);
  if (syntaxError) {
    // A template, say, never did parse, and the agent is not to blame.
    const original = await file.original();
    return original && (await ask(original)).syntaxError ? [] : [{ path, rule: SYNTAX, ...syntaxError }];
  }
  if (formatted === undefined || formatted === file.text) return [];
  const original = configured ? null : await file.original();
  if (original === null || (original !== undefined && (await ask(original)).formatted === original)) {
    file.rewrite(formatted);
  }
  return [];
}
