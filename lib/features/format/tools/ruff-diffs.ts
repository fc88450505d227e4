import { resolve } from 'node:path';
import { applyPatch } from 'diff';
import { mapLimited } from '../../../core/system/waiting.ts';
import { outputOf, runTool } from '../programs.ts';
import type { SourceFile } from '../source-file.ts';
import type { Job } from '../tool.ts';

/** `--force-exclude` makes the project's exclusions hold for files that are named. */
export const COMMON_FLAGS = ['--force-exclude', '--no-cache'];
const FILE_HEADER = /^--- ([^]+?)\n\+\+\+ \1\n(?=@@ )/m;

/** Diffs by path. */
type Diffs = Map<string, string>;

/**
 * What a ruff command would change. Asking for diffs lets one run serve many files, while belay keeps the writing, and
 * so can leave alone a file that changed meanwhile or was never in ruff's style.
 */
export async function propose(job: Job, command: string[]): Promise<Diffs> {
  const diffs: Diffs = new Map();
  if (job.files.length === 0) return diffs;
  const result = await runTool(job, [...command, '--diff', ...COMMON_FLAGS, ...job.files.map(({ path }) => path)]);
  // A file that does not parse spoils the exit code, but not the diffs of the others.
  const output = result.stderr.includes('Failed to parse') ? result.stdout.toString() : outputOf(result);
  const [, ...pieces] = output.split(FILE_HEADER);
  for (let index = 0; index < pieces.length; index += 2) {
    diffs.set(resolve(job.hook.project.dir, pieces[index] ?? ''), pieces[index + 1] ?? '');
  }
  return diffs;
}

export async function apply(job: Job, command: string[], diffs: Diffs): Promise<void> {
  const changing = job.files.filter(({ path }) => diffs.has(path));
  for (const file of job.configured ? changing : await inStyleBefore({ ...job, files: changing }, command)) {
    const text = applyPatch(file.text, diffs.get(file.path) ?? '', { autoConvertLineEndings: false });
    if (text !== false) file.rewrite(text);
    else if (!file.overtaken) job.skip(`ruff's changes do not apply to ${file.path}, so it was left as it is.`);
  }
}

/** The files that are new, or whose earlier text the command would not have changed. */
async function inStyleBefore(job: Job, command: string[]): Promise<SourceFile[]> {
  const kept = await mapLimited(job.files, 4, async (file) => {
    const input = await file.original();
    if (typeof input !== 'string') return input === null ? [file] : [];
    const args = [...command, '--diff', ...COMMON_FLAGS, `--stdin-filename=${file.path}`, '-'];
    return (await runTool(job, args, { input })).exitCode === 0 ? [file] : [];
  });
  return kept.flat();
}
