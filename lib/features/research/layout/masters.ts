// Which scripts or folders make up a project's pipeline, going by what each script runs.
import { isKnown } from '../../../core/shell/types.ts';
import { escapeGlob } from '../../../core/system/globs.ts';
import { firstSteps, isHelper, reachFrom, type Step } from '../exhibits/pipeline.ts';
import { isExhibit } from '../scripts/outputs.ts';
import { isData, nameOf } from '../scripts/paths.ts';

export const DEEPEST = 3;
export const NOT_ANALYSIS = /\.ado$|(^|\/)(tests?|docs?(_\w+)?)\/|(^|\/)explor[^/]*$/i;
const MASTER =
  /master|^[\d_. -]*(run|main|make|build|all|pipeline|replicat(e|ion)|reproduce)([_ -]?(all|me|pipeline|analysis|everything|paper|project|replication)\w*)?\.\w+$|^(_targets|dodo)\.|^((gnu)?makefile|snakefile|sconstruct|justfile|dvc\.yaml)$/i;

/** The master scripts, and the folders of the scripts behind the exhibits where no master is in charge. */
export function pipelineAmong(steps: Step[]): string[] {
  const analysis = steps.filter(({ path, isRunner, unread }) => !isRunner && !unread && !NOT_ANALYSIS.test(path));
  const savers = behindExhibits(analysis);
  const masters = mastersAmong(steps, savers.length > 0 ? savers : analysis);
  const entries = masters.map(({ path }) => path);
  const reached = reachFrom(masters);
  const hasMaster = (top: string) =>
    entries.some((path) => depthOf(path) === 1 || (depthOf(path) === 2 && topOf(path) === top));
  const left = savers.filter((step) => !reached.has(step) && !hasMaster(topOf(step.path)));
  // What the masters leave out, if it is little, is a finding and no part of the pipeline.
  if (left.length <= savers.length / 4) return entries.sort();

  const more: string[] = [];
  const uncovered = (added: string[]) => {
    const covered = reachFrom(added.flatMap((entry) => firstSteps(steps, entry)));
    return left.filter((step) => !covered.has(step)).map(({ path }) => topOf(path));
  };
  for (const top of new Set(uncovered([]))) {
    if (uncovered(more).includes(top))
      more.push(uncovered([...more, top]).includes(top) ? `${escapeGlob(top)}/**` : top);
  }
  return [...entries.filter((path) => !more.includes(`${topOf(path)}/**`)), ...more].sort();
}

export function depthOf(path: string): number {
  return path.split('/').length;
}

/** The scripts that save exhibits, and those that save the data which they read. */
function behindExhibits(steps: Step[]): Step[] {
  const found = new Set(steps.filter(({ outputs }) => outputs.some(isExhibit)));
  const savedBy = steps.map((step) => ({ step, data: step.saves.filter(isData).map(nameOf).filter(isKnown) }));
  for (const { names } of found) {
    const read = new Set(names.map(nameOf));
    for (const { step, data } of savedBy) if (data.some((name) => read.has(name))) found.add(step);
  }
  return [...found];
}

/** From the one that runs most, each that runs something of `wanted` which the others do not. */
function mastersAmong(steps: Step[], wanted: Step[]): Step[] {
  const scripts = steps
    .filter(({ path }) => depthOf(path) <= DEEPEST && !NOT_ANALYSIS.test(path))
    .map((step) => {
      const reach = reachFrom([step]);
      const all = [...reach.keys()];
      const surely = all.filter((each) => reach.get(each)?.reached === 'yes');
      return { step, all, surely, driven: all.filter((each) => each !== step && !isHelper(each)) };
    });
  const named = scripts.filter(
    ({ step, all, driven }) =>
      MASTER.test(nameOf(step.path)) &&
      (driven.length > 0 || wanted.filter((each) => all.includes(each)).length > wanted.length / 2),
  );
  const unnamed = () =>
    scripts.filter(
      ({ surely, driven }) => driven.filter((each) => surely.includes(each)).length > Math.max(2, wanted.length / 3),
    );
  const candidates = named.length > 0 ? named : unnamed();
  const isUnderAnother = (step: Step) =>
    candidates.some((other) => other.all.includes(step) && depthOf(other.step.path) < depthOf(step.path));
  const ranked = candidates
    .filter(({ step }) => !isUnderAnother(step))
    .sort((a, b) => depthOf(a.step.path) - depthOf(b.step.path) || b.surely.length - a.surely.length);

  const [masters, sure, perhaps] = [[] as Step[], new Set<Step>(), new Set<Step>()];
  const adds = (found: Step[], known: Set<Step>) => wanted.some((each) => found.includes(each) && !known.has(each));
  for (const { step, surely, all } of ranked) {
    const isAtTop = masters.length === 0 && depthOf(step.path) === 1;
    if (!isAtTop && !adds(surely, sure) && !adds(all, perhaps)) continue;
    masters.push(step);
    for (const each of surely) sure.add(each);
    for (const each of all) perhaps.add(each);
  }
  return masters;
}

function topOf(path: string): string {
  return path.split('/')[0] ?? path;
}
