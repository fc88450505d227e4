// What `belay init` makes of a folder that may be a research project.
import { join } from 'node:path';
import type { System } from '../../../core/system/system.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import { connect } from '../exhibits/pipeline.ts';
import { listProject, readScripts, SET_ASIDE } from '../exhibits/project-files.ts';
import { isExhibit } from '../scripts/outputs.ts';
import { DEEPEST, depthOf, NOT_ANALYSIS, pipelineAmong } from './masters.ts';
import { ignoredFolders, rawFolders } from './raw-folders.ts';

const SIGN_OF_RESEARCH =
  /(^|\/)(paper|manuscript|slides|figures|tables|exhibits\.md|snakefile|data.raw|raw.?data|[^/]*\.(tex|qmd|rmd|rproj|do|dta))$/i;
const SAYS_RESEARCH = /\b(replicat|reproduc)\w+ .{0,60}\b(package|materials|paper|article|results|tables|figures)\b/i;

export interface Layout {
  raw: string[];
  pipeline: string[];
}

/** Undefined when it does not look like research. */
export async function detectLayout(system: System, dir: string): Promise<Layout | undefined> {
  const top = await listProject(system, dir, (path) => depthOf(path) > DEEPEST);
  const readme = top.files.filter((path) => /^readme\b/i.test(path)).map((path) => textOnDisk(join(dir, path)));
  const hasSign = [...top.files, ...top.folders].some((path) => SIGN_OF_RESEARCH.test(path));
  if (!hasSign && !SAYS_RESEARCH.test(readme.join())) return undefined;
  const { files, folders: onDisk } = await listProject(system, dir, () => false);
  const steps = connect(await readScripts(dir, files)).filter(({ path }) => !SET_ASIDE.test(path));
  const folders = [...new Set([...onDisk, ...ignoredFolders(textOnDisk(join(dir, '.gitignore')) ?? '', steps)])].filter(
    (path) => depthOf(path) <= DEEPEST && !SET_ASIDE.test(`${path}/`) && !NOT_ANALYSIS.test(`${path}/`),
  );
  const layout = { raw: rawFolders(folders, files, steps), pipeline: pipelineAmong(steps) };
  const isAnalysis = steps.some(({ isRunner, reads, outputs }) => !isRunner && (reads || outputs.some(isExhibit)));
  return isAnalysis || layout.raw.some((path) => /raw/i.test(path)) ? layout : undefined;
}

export function describeLayout({ raw, pipeline }: Layout, file: string): string {
  return joinLines([
    raw.length > 0
      ? `Protected as raw data: ${raw.join(', ')}. To catch scripts that change it too, run: belay seal`
      : `Found no folder of raw data to protect. Name yours in readonly under [guard] in ${file}.`,
    pipeline.length > 0
      ? `The pipeline seems to be ${pipeline.join(', ')}. To turn the exhibit rules on, uncomment [research] in ${file}.`
      : `Found no pipeline, so the exhibit rules are off. Name yours in pipeline under [research] in ${file}.`,
  ]);
}
