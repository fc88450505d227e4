// How each first step of a pipeline is started.
import { join, posix } from 'node:path';
import { isKnown } from '../../../core/shell/types.ts';
import { Problem } from '../../../core/system/errors.ts';
import { isFile } from '../../../core/system/files.ts';
import { findOnPath, isExecutable } from '../../../core/system/paths.ts';
import type { Env } from '../../../core/system/system.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import type { Index, Step } from '../exhibits/pipeline.ts';
import { nameOf } from '../scripts/paths.ts';

/** The first of the programs that is installed is used. `{}` stands for the file. */
const STARTERS: [file: RegExp, programs: string[], args: string[]][] = [
  [/(^|\/)(gnu)?makefile$|\.(mk|make)$/i, ['make'], ['-f', '{}']],
  [/(^|\/)snakefile$|\.smk$/i, ['snakemake'], ['--cores', '1', '--snakefile', '{}']],
  [/(^|\/)sconstruct$/i, ['scons'], []],
  [/(^|\/)justfile$/i, ['just'], []],
  [/(^|\/)dodo\.py$/, ['doit'], []],
  [/(^|\/)_targets\.R$/, ['Rscript'], ['-e', 'targets::tar_make()']],
  [/\.r$/i, ['Rscript'], ['{}']],
  [/\.rmd$/i, ['Rscript'], ['-e', 'rmarkdown::render(commandArgs(TRUE))', '{}']],
  [/\.qmd$/i, ['quarto'], ['render', '{}']],
  [/\.py$/, ['python3', 'python'], ['{}']],
  [/\.ipynb$/, ['jupyter'], ['nbconvert', '--to', 'notebook', '--execute', '--inplace', '{}']],
  [/\.jl$/, ['julia'], ['--project=@.', '{}']],
  [/\.do$/, ['stata-mp', 'stata-se', 'stata'], ['-b', 'do', '{}']],
  [/\.(ba)?sh$|(^|\/)[^./]+$/, ['bash', 'sh'], ['{}']],
];

export interface Start {
  script: string;
  program: string;
  args: string[];
  /** Relative to the project. */
  folder: string;
}

/** Throws before anything has run if a step cannot be started. A script that another step runs is left to that one. */
export function startsOf(dir: string, { starts }: Index, env: Env): Start[] {
  const isRunByAnother = (step: Step) =>
    starts.some((other) => other !== step && other.calls.some((call) => call.sure && call.step === step));
  const own = [...new Set(starts)].filter((step) => !isRunByAnother(step) && !step.path.endsWith('.ado'));
  return (own.length > 0 ? own : starts).map((step) => {
    const [script, folder] = [step.path, folderFor(dir, step)];
    const file = `./${posix.relative(`/${folder}`, `/${script}`)}`;
    if (isExecutable(join(dir, script)) && textOnDisk(join(dir, script))?.startsWith('#!')) {
      return { script, program: file, args: [], folder };
    }
    const [, programs, args = []] = STARTERS.find(([pattern]) => pattern.test(script)) ?? [];
    const program = programs?.map((name) => findOnPath(name, env)).find(Boolean);
    const why = programs ? `${programs.join(' or ')} is not on the PATH` : 'belay does not know what runs it';
    if (!program)
      throw new Problem(`Cannot run ${script}: ${why}. A shell script as the pipeline can start it your way.`);
    return { script, program, args: args.map((arg) => (arg === '{}' ? file : arg)), folder };
  });
}

/** The top of the project, unless the script is a build file or its paths only make sense from its own folder. */
function folderFor(dir: string, { path, runs, names, saves, isRunner }: Step): string {
  const own = posix.dirname(path);
  if (isRunner && !nameOf(path).includes('.')) return own;
  const given = [...runs, ...names, ...saves].filter(isKnown);
  const found = (folder: string) => given.filter((name) => isFile(join(dir, folder, name))).length;
  return found(own) > found('.') ? own : '.';
}
