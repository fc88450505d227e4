// Whether what was seen to write a file is the pipeline.
import { relative } from 'node:path';
import type { Making } from '../../../core/ownership/makers.ts';
import { shown } from '../../../core/shell/types.ts';
import { isInside } from '../../../core/system/paths.ts';
import { languageOf } from '../scripts/source.ts';
import { reachFrom, type Index, type Step } from './pipeline.ts';

export const INSTALLED = /^\/(usr|opt|nix)\/|\/(site-packages|node_modules)\//;
const BUILD_TOOL = /^(g?make|snakemake|scons|just|dvc|doit|pytask)$/;

export interface Witnessed {
  /** What wrote it instead of the pipeline, as a noun. */
  offender?: string;
  /** Nothing but the pipeline can have written it. */
  byPipeline?: boolean;
  /** The one script that was run. */
  script?: Step;
}

/** It is judged anew each time, since a script may have joined the pipeline since it ran. */
export function witness(dir: string, index: Index, path: string, by?: Making): Witnessed {
  if (by?.how === 'hand') return { offender: 'an edit or a copy' };
  if (by?.how === 'inline') return { offender: 'inline code' };
  if (by?.how !== 'run') return {};
  const ran = by.programs.map(({ name, script = '' }) => {
    const given = isInside(script, dir) ? relative(dir, script) : script;
    return { name, given, step: index.scripts.find((step) => step.path === given) };
  });
  const [mentioning, saving] = [index.origins.mentioning(path), index.origins.saving(path)];
  const stepsOf = (step?: Step) => (step ? [...reachFrom([step]).keys()] : []);
  const isOurs = ({ reached }: Step) => reached !== 'no';

  // The last program that is likely to have written it did. One that merely could have counts only among its like.
  for (const likely of [mentioning.filter((step) => saving.includes(step)), mentioning, saving]) {
    for (const { name, given, step } of ran.toReversed()) {
      if (BUILD_TOOL.test(name)) return { byPipeline: index.starts.some(({ isRunner }) => isRunner) };
      const steps = stepsOf(step).filter((each) => likely.includes(each));
      if (!step || steps.length === 0) continue;
      const isStray = !isOurs(step) && (likely.includes(step) || !steps.some(isOurs));
      if (isStray) return { offender: given };
      return { byPipeline: true, script: steps.length === 1 ? steps[0] : undefined };
    }
  }
  if (ran.every(({ step }) => step?.reached === 'yes')) return { byPipeline: true };
  // A script that is gone, or lies outside the project, cannot be read. It is blamed only when nothing else ran.
  const isLost = ({ given, step }: (typeof ran)[number]) => !step && languageOf(given)?.draws && !INSTALLED.test(given);
  return ran.every(isLost) ? { offender: shown(ran.at(-1)?.given ?? '') } : {};
}
