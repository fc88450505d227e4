import { statfsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Config } from '../../../core/config/schema.ts';
import { Problem } from '../../../core/system/errors.ts';
import { expandPath, isExecutable } from '../../../core/system/paths.ts';
import { MEGABYTE } from '../../../core/text/units.ts';
import type { Finding } from '../findings.ts';
import { findProgram, runTool } from '../programs.ts';
import type { Job, Tool } from '../tool.ts';

type Entry = Config['format']['tools'][number];

const PLACEHOLDER = '{file}';
const LOCATED = /^(.+?):(\d+)(?::\d+)?:?\s+(.*)/;

const tools = new WeakMap<Entry, Tool>();

/** The same object for the same entry, since files are batched by their tool. */
export function customTool(entry: Entry): Tool {
  const [name = '', ...args] = entry.run;
  const tool: Tool = tools.get(entry) ?? {
    name,
    find: (workspace, folder) =>
      name.includes('/')
        ? [expandPath(name, workspace.project.dir, workspace.places)].find(isExecutable)
        : findProgram(name, workspace, folder),
    mayFix: entry.run.some((word) => /fix|^(check|lint)$|lint$|flake|imports|^-[aA]$|autocorrect/.test(word)),
    async run(job) {
      const oneByOne = args.some((arg) => arg.includes(PLACEHOLDER));
      const findings: Finding[][] = [];
      for (const files of oneByOne ? job.files.map((file) => [file]) : [job.files]) {
        const paths = files.map(({ path }) => path);
        const filled = args.map((arg) => arg.split(PLACEHOLDER).join(paths[0]));
        findings.push(await runOnce({ ...job, files }, name, oneByOne ? filled : [...args, ...paths]));
      }
      return findings.flat();
    },
  };
  tools.set(entry, tool);
  return tool;
}

/** Its output counts only when it fails. Lines in the usual `file:line: message` form become findings of their own. */
async function runOnce(job: Job, rule: string, args: string[]): Promise<Finding[]> {
  assertRoom(job.files);
  const { exitCode, stdout, stderr } = await runTool(job, args);
  for (const file of job.files) file.reread();
  if (exitCode === 0) return [];
  const paths = job.files.map(({ path }) => path);
  const output = `${stdout.toString()}\n${stderr}`.trim();
  const located = output.split('\n').flatMap((text) => {
    const [, name = '', line, message = ''] = LOCATED.exec(text) ?? [];
    const path = resolve(job.hook.project.dir, name);
    return paths.includes(path) ? [{ path, line: Number(line), rule, message }] : [];
  });
  if (located.length > 0) return located;
  const path = paths.find((one) => output.includes(relative(job.hook.project.dir, one))) ?? paths[0] ?? '';
  return [{ path, rule, message: output || `ended with ${exitCode ?? 'a signal'}` }];
}

/** Such a tool writes in place, so on a full disk it would leave a stump. */
function assertRoom(files: Job['files']): void {
  const [first] = files;
  const needed = MEGABYTE + 2 * files.reduce((sum, { text }) => sum + text.length, 0);
  const disk = first && statfsSync(first.path);
  if (disk && disk.blocks > 0 && disk.bavail * disk.bsize < needed)
    throw new Problem('The disk is nearly full, so it was not run.');
}
