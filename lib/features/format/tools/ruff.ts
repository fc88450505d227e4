import { SYNTAX, type Finding } from '../findings.ts';
import { findProgram, outputOf, runTool } from '../programs.ts';
import type { Job, Tool } from '../tool.ts';
import { apply, COMMON_FLAGS, propose } from './ruff-diffs.ts';

interface Diagnostic {
  filename: string;
  code: string | null;
  message: string;
  location: { row: number };
  fix: object | null;
}

/** An unused import or variable: the edit that uses it may be the next one. */
const PUT_OFF = ['F401', 'F841'];
/** How ruff has named a syntax error over its versions. */
const SYNTAX_CODES = [null, 'E999', 'invalid-syntax'];

export const ruff: Tool = {
  name: 'ruff',
  find: (workspace, folder) => findProgram('ruff', workspace, folder),
  run: (job) => tidyPython(job, true),
};

/** For a project whose style comes from another formatter. */
export const ruffAsLinter: Tool = { ...ruff, run: (job) => tidyPython(job, false) };

/** The work of `ruff check --fix` and then `ruff format`, each run only on the files that need it. */
async function tidyPython(job: Job, formats: boolean): Promise<Finding[]> {
  const proposeLayout = (some: Job) => propose(formats ? some : { ...some, files: [] }, ['format']);
  // Most files need no fix, so their formatting is worked out at the same time.
  const [found, formatting] = await Promise.all([check(job), proposeLayout(job)]);
  const filesWith = (test: (finding: Checked) => boolean) => {
    const paths = new Set(found.filter(test).map(({ path }) => path));
    return job.files.filter(({ path }) => paths.has(path));
  };
  const broken = filesWith(({ rule }) => rule === SYNTAX);
  const sound = (files: Job['files']) => ({ ...job, files: files.filter((file) => !broken.includes(file)) });
  const isDue = ({ putOff }: Finding) => job.handingOver || !putOff;

  const fix = job.handingOver ? ['check'] : ['check', `--unfixable=${PUT_OFF.join()}`];
  const fixable = sound(
    filesWith((finding) => finding.fixable && isDue(finding)).filter(({ layoutOnly }) => !layoutOnly),
  );
  // Fixes are not style: a file that was due for some before the edit would have other lines rewritten.
  await apply({ ...fixable, configured: false }, fix, await propose(fixable, fix));
  const fixed = sound(fixable.files.filter(({ rewritten }) => rewritten));
  for (const { path } of fixed.files) formatting.delete(path);
  await apply(sound(job.files), ['format'], new Map([...formatting, ...(await proposeLayout(fixed))]));

  // A rewrite fixes some findings and moves the lines of the others.
  const stale = filesWith(() => true).filter(({ rewritten }) => rewritten);
  const current = found.filter(({ path }) => !stale.some((file) => file.path === path));
  return [...current, ...(await check({ ...job, files: stale }))];
}

type Checked = Finding & { fixable: boolean };

async function check(job: Job): Promise<Checked[]> {
  if (job.files.length === 0) return [];
  const flags = [...COMMON_FLAGS, '--no-fix', '--no-fix-only', '--output-format=json'];
  const output = outputOf(await runTool(job, ['check', ...flags, ...job.files.map(({ path }) => path)]));
  const diagnostics: Diagnostic[] = JSON.parse(output || '[]');
  return diagnostics.map(({ filename, code, message, location, fix }) => ({
    path: filename,
    line: location.row,
    rule: SYNTAX_CODES.includes(code) ? SYNTAX : String(code),
    message,
    putOff: PUT_OFF.includes(String(code)),
    // Whether an unsafe fix is applied is for the project's configuration to say.
    fixable: fix !== null,
  }));
}
