import { join } from 'node:path';
import { isFile, listFolder, statOf } from '../../core/system/files.ts';
import { textOnDisk } from '../../core/verdict/content.ts';
import { languageOf } from './scripts/source.ts';

const CODE_FOLDERS = ['', 'code', 'scripts', 'src', 'analysis', 'programs', 'R', 'do', 'dofiles'];
const MASTER = /^(\d+[_-]?)?(run[_-]?(all|pipeline)|master|pipeline|replicate|_targets|make|main|run)\.\w+$/i;
const ANALYSIS = /\.(r|rmd|qmd|do|jl|py|ipynb)\b/i;
const SIGNS_OF_RESEARCH = /^(paper|manuscript|slides|figures|tables|exhibits\.md|.*\.(tex|qmd|rmd|rproj|do|dta))$/i;

/** What looks like the pipeline, if the folder looks like a research project. */
export function detectPipeline(dir: string): string | undefined {
  const names = (folder: string) => (statOf(join(dir, folder))?.isDirectory() ? listFolder(join(dir, folder)) : []);
  const signs = ['', 'output', 'results', 'code'].flatMap(names);
  if (!names('data').includes('raw') && !signs.some((name) => SIGNS_OF_RESEARCH.test(name))) return undefined;
  const scripts = (folder: string) => names(folder).filter(languageOf).sort();
  const paths = CODE_FOLDERS.flatMap((folder) => scripts(folder).map((name) => ({ name, path: join(folder, name) })));
  const runsAnalysis = (path: string) =>
    isFile(join(dir, path)) && ANALYSIS.test(`${path} ${textOnDisk(join(dir, path))}`);
  return (
    paths.find(({ name, path }) => (MASTER.test(name) || /makefile$/i.test(name)) && runsAnalysis(path))?.path ??
    CODE_FOLDERS.find((folder) => folder && scripts(folder).filter((name) => /^\d/.test(name)).length > 1)
  );
}
