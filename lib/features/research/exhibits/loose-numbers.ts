import { join } from 'node:path';
import { textOnDisk } from '../../../core/verdict/content.ts';
import type { Audit, Exhibit } from './audit.ts';
import { isPaper } from './decks.ts';
import { estimatesIn, mayHoldResults, numbersHeldBy, type Estimate } from './numbers.ts';

const RESULTS = /(^|\/)(out(puts?)?|results?|tab(le)?s|logs?)\//i;
/** Among enough rows of data, any number is found. */
const LARGEST_RESULT = 50_000;

/** The estimates in the papers' text that no output of the pipeline holds. */
export function looseNumbers(dir: string, audit: Audit, exhibits: Exhibit[]): (Estimate & { paper: string })[] {
  const { index, decks, tracer } = audit;
  const papers = audit.papers().filter(isPaper);
  const estimates = papers.flatMap((paper) => estimatesIn(decks.visible(paper)).map((each) => ({ paper, ...each })));
  if (estimates.length === 0) return [];
  const states = new Map(exhibits.map(({ path, state }) => [path, state]));
  const isOutput = (path: string) => {
    const state = states.get(path) ?? index.origins.of(path).state;
    if (state === 'accepted') return true;
    // A log is written by whatever runs the script.
    const isMade =
      state === 'off-pipeline' ? /\.(log|smcl|rout)$/i.test(path) : state !== 'unknown' || RESULTS.test(path);
    return isMade && !papers.includes(path) && !tracer.offenderOf(path);
  };
  const outputs = index.files.filter((path) => mayHoldResults(path) && isOutput(path));
  const isHeld = numbersHeldBy(outputs.flatMap((path) => textOnDisk(join(dir, path), LARGEST_RESULT) ?? []));
  return estimates.filter(({ value }) => !isHeld(value));
}
