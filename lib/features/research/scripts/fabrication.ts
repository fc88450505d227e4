import { nameOf } from './paths.ts';
import { sitesOf, type Source } from './source.ts';

/** In the name of the script or the exhibit, or in a title, these tell the reader that the data is not observed. */
const LABEL = /simulat|(?<![a-z])sims?(?![a-z])|monte.?carlo|power.?(?:analysis|calc|curve)|schematic|theor[ei]t/i;
/** Methods that draw at random by design. */
const METHOD =
  /simulation|monte.?carlo|bootstrap|(?<![a-z])(?:boot|sims?|dgp|mcmc)(?![a-z])|permut|placebo|jitter|randomi[sz]ation|resampl|posterior|imput|equilibri|quadrature|expected.?util|synth(?:etic)?.?control/i;
const STAND_IN =
  /(?<!\b(?:no|not|never|without|nor)\b[^.\n]{0,30})(?:(?:fake|placeholder|made.up|mock|fabricated|invented|stand.in)[ _.-]?(?:data|df|numbers|values|results|estimates|coef)|dummy[ _.-]?data|(?:until|instead of|in place of) (?:the |we have )?(?:real|actual) )/i;
/** Where a script goes on when its data cannot be read. */
const FALLBACK = /\b(?:except|catch)\b|\berror *= *(?:function|\\)|\bif +_rc\b|exists\(|isfile\(|is_file\(/;
export const PLACEHOLDERS = 'placeholder numbers';
const FALLBACK_LINES = 6;
const TEST = /(^|\/)(tests?|testthat)\/|(^|\/)test[_-][^/]*$/;

export function isLabelledSimulation(words: string): boolean {
  return LABEL.test(words);
}

/** Why a script that saves `exhibits` seems to make its data up, or null. `path` is relative to the project. */
export function signOfFabrication(source: Source, path: string, exhibits: string[]): string | null {
  const { language, text, bare, comments, strings } = source;
  const titles = strings.map(({ value }) => value).filter((value) => !value.includes('/'));
  if (TEST.test(path) || [path, ...exhibits, ...titles].some(isLabelledSimulation)) return null;
  const lines = bare.split('\n');
  const draws = [...lines.keys()].filter((index) => language.draws?.test(lines[index] ?? ''));
  const readsData = sitesOf(source, language.reads).length > 0;

  if ((draws.length > 0 || !readsData) && STAND_IN.test(`${comments}\n${bare}`)) return PLACEHOLDERS;
  if (draws.length === 0 || METHOD.test(`${nameOf(path)}\n${comments}\n${text}`)) return null;
  if (!readsData) return 'random numbers, and reads no data';
  const isFallback = (line: number) =>
    FALLBACK.test(lines.slice(Math.max(0, line - FALLBACK_LINES), line + 1).join('\n'));
  return draws.some(isFallback) ? 'random numbers when its data cannot be read' : null;
}
