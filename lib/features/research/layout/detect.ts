// What `belay init` makes of a folder that may be a research project.
import { join } from 'node:path';
import type { System } from '../../../core/system/system.ts';
import { joinLines, listSome } from '../../../core/text/shape.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import { connect } from '../exhibits/pipeline.ts';
import { listProject, readScripts, SET_ASIDE } from '../exhibits/project-files.ts';
import { isExhibit } from '../scripts/outputs.ts';
import { DEEPEST, depthOf, pipelineAmong } from './masters.ts';
import { rawData } from './raw-data.ts';
import { withSharedVariables } from './shared-variables.ts';
import { treeOf } from './tree.ts';

const SIGN_OF_RESEARCH =
  /(^|\/)(paper|manuscript|slides|figures|tables|exhibits\.md|snakefile|data.raw|raw.?data|\d\d?[_-][^/]*\.(py|jl)|[^/]*\.(tex|qmd|rmd|rproj|r|do|dta))$/i;
const SAYS_RESEARCH = /\b(replicat\w+|reproduc\w+|paper|manuscript|thesis|study|analysis|doi\.org|arxiv)\b/i;

export interface Layout {
  raw: string[];
  pipeline: string[];
  /** Master scripts that make the same exhibits, so that only the person can choose. */
  rivals: string[];
}

/** Undefined when it does not look like research. */
export async function detectLayout(system: System, dir: string): Promise<Layout | undefined> {
  const top = await listProject(system, dir, (path) => depthOf(path) > DEEPEST);
  const text = (path: string) => textOnDisk(join(dir, path)) ?? '';
  const readmes = top.files.filter((path) => /^readme(\.(r?md|qmd|txt|rst|org))?$/i.test(path));
  const readme = readmes.map(text).join('\n');
  const hasSign = [...top.files, ...top.folders].some((path) => SIGN_OF_RESEARCH.test(path));
  if (!hasSign && !SAYS_RESEARCH.test(readme)) return undefined;
  const listing = await listProject(system, dir, (path) => SET_ASIDE.test(`${path}/`));
  const scripts = await readScripts(dir, listing.files);
  const [steps, resolved] = [connect(scripts), withSharedVariables(dir, scripts)];
  const given = [...resolved.steps.flatMap(({ names }) => names), ...resolved.folders];
  const raw = rawData(treeOf(listing, given, text('.gitignore'), readme), new Set(listing.files), resolved.steps);
  const layout = { raw, ...pipelineAmong(steps, readme) };
  const isAnalysis = steps.some(
    ({ isRunner, inputs, outputs }) => !isRunner && ((inputs.length > 0 && hasSign) || outputs.some(isExhibit)),
  );
  return isAnalysis || (hasSign && layout.raw.some((path) => /raw/i.test(path))) ? layout : undefined;
}

export function describeLayout({ raw, pipeline, rivals }: Layout, file: string): string {
  const doubt = rivals.length > 0 ? `The pipeline could be ${rivals.join(' or ')}` : 'Found no pipeline';
  return joinLines([
    raw.length > 0
      ? `Protected as raw data: ${listSome(raw, 12)}. To catch scripts that change it too, run: belay seal`
      : `Found no folder of raw data to protect. Name yours in readonly under [guard] in ${file}.`,
    pipeline.length > 0
      ? `The pipeline seems to be ${pipeline.join(', ')}. To turn the exhibit rules on, uncomment [research] in ${file}.`
      : `${doubt}, so the exhibit rules are off. Name yours in pipeline under [research] in ${file}.`,
  ]);
}
