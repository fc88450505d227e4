import { relative, resolve } from 'node:path';
import { applyPatch } from 'diff';
import { mapLimited } from '../../../core/system/waiting.ts';
import { outputOf, runTool } from '../programs.ts';
import type { SourceFile } from '../source-file.ts';
import type { Job } from '../tool.ts';
import { inMirror, type Earlier } from './ruff-mirror.ts';

/** `--force-exclude` makes the project's exclusions hold for files that are named. */
export const COMMON_FLAGS = ['--force-exclude', '--no-cache'];
const FILE_HEADER = /^--- ([^]+?)\n\+\+\+ \1\n(?=@@ )/m;
const UNPARSED = 'Failed to parse';
/** For so few files, a run each is quicker than a mirror. */
const AT_ONCE = 4;

/** Diffs by path. */
type Diffs = Map<string, string>;

/**
 * What a ruff command would change. Asking for diffs lets one run serve many files, while belay keeps the writing, and
 * so can leave alone a file that changed meanwhile or was never in ruff's style.
 */
export async function propose(job: Job, command: string[]): Promise<Diffs> {
  if (job.files.length === 0) return new Map();
  const result = await runTool(job, [...command, '--diff', ...COMMON_FLAGS, ...job.files.map(({ path }) => path)]);
  // A file that does not parse spoils the exit code, but not the diffs of the others.
  const output = result.stderr.includes(UNPARSED) ? result.stdout.toString() : outputOf(result);
  return diffsIn(output, job.hook.project.dir);
}

export async function apply(job: Job, command: string[], diffs: Diffs): Promise<void> {
  const changing = job.files.filter(({ path }) => diffs.has(path));
  for (const file of job.configured ? changing : await inStyleBefore({ ...job, files: changing }, command)) {
    const text = applyPatch(file.text, diffs.get(file.path) ?? '', { autoConvertLineEndings: false });
    if (text !== false) file.rewrite(text);
    else if (!file.overtaken) job.skip(`ruff's changes do not apply to ${file.path}, so it was left as it is.`);
  }
}

function diffsIn(output: string, cwd: string): Diffs {
  const diffs: Diffs = new Map();
  const [, ...pieces] = output.split(FILE_HEADER);
  for (let index = 0; index < pieces.length; index += 2) {
    diffs.set(resolve(cwd, pieces[index] ?? ''), pieces[index + 1] ?? '');
  }
  return diffs;
}

/** The files that are new, or whose earlier text the command would not have changed. */
async function inStyleBefore(job: Job, command: string[]): Promise<SourceFile[]> {
  const originals = await mapLimited(job.files, AT_ONCE, async (file) => ({ file, text: await file.original() }));
  const fresh = originals.filter(({ text }) => text === null).map(({ file }) => file);
  const older = originals.flatMap(({ file, text }) => (typeof text === 'string' ? [{ file, text }] : []));
  const together = older.length > AT_ONCE ? await unchangedTogether(job, command, older) : undefined;
  return [...fresh, ...(together ?? (await unchangedOneByOne(job, command, older)))];
}

/** Undefined where the mirror cannot stand in for the project, as when its settings extend a file outside it. */
function unchangedTogether(job: Job, command: string[], older: Earlier[]): Promise<SourceFile[] | undefined> {
  return inMirror(job.hook, older, async (mirrored) => {
    const cwd = mirrored(job.hook.project.dir);
    // These files are known not to be excluded, whatever the folders above the mirror are called.
    const args = [...command, '--diff', '--no-force-exclude', '--no-cache'];
    const copies = older.map(({ file }) => mirrored(file.path));
    const { exitCode, stdout, stderr } = await runTool(job, [...args, ...copies], { cwd });
    const unparsed = older.filter(({ file }) => stderr.includes(`${UNPARSED} ${relative(cwd, mirrored(file.path))}:`));
    if (exitCode !== 0 && stdout.length === 0 && unparsed.length === 0) return undefined;
    const diffs = diffsIn(stdout.toString(), cwd);
    return older
      .filter((one) => !unparsed.includes(one) && !diffs.has(mirrored(one.file.path)))
      .map(({ file }) => file);
  });
}

async function unchangedOneByOne(job: Job, command: string[], older: Earlier[]): Promise<SourceFile[]> {
  const kept = await mapLimited(older, AT_ONCE, async ({ file, text }) => {
    const args = [...command, '--diff', ...COMMON_FLAGS, `--stdin-filename=${file.path}`, '-'];
    return (await runTool(job, args, { input: text })).exitCode === 0 ? [file] : [];
  });
  return kept.flat();
}
