// Which scripts or folders make up a project's pipeline, going by what each script runs and what the README names.
import { posix } from 'node:path';
import { isKnown } from '../../../core/shell/types.ts';
import { escapeGlob } from '../../../core/system/globs.ts';
import { firstSteps, isHelper, reachFrom, type Step } from '../exhibits/pipeline.ts';
import { isExhibit } from '../scripts/outputs.ts';
import { isData, isNameless, nameOf } from '../scripts/paths.ts';

export const DEEPEST = 3;
export const NOT_ANALYSIS =
  /\.ado$|(^|\/)(tests?|docs?(_\w+)?|pres(entations?)?|slides|talks?|templates?)\/|(^|\/)(explor|test_|readme\.)[^/]*$/i;
const MASTER =
  /master|^[\d_. -]*(run|main|make|build|all|pipeline|replicat(e|ion)|reproduce)([_ -]?(all|me|pipeline|analysis|everything|paper|project|replication)\w*)?\.\w+$|^(_targets|dodo)\.|^((gnu)?makefile|snakefile|sconstruct|justfile|dvc\.yaml)$/i;
const PERHAPS_MASTER = /(?<![a-z])(run|main|all)(?![a-z])|^_|^0+\D/i;

/** The master scripts, and the folders of the other steps where no master is in charge. */
export function pipelineAmong(all: Step[], readme: string): { pipeline: string[]; rivals: string[] } {
  const steps = all.filter(({ path }) => !NOT_ANALYSIS.test(path));
  const analysis = steps.filter(({ isRunner, unread }) => !isRunner && !unread);
  const savers = behindExhibits(analysis);
  // A folder brings all its scripts along, so one at the top needs only to read data.
  const isListed = (step: Step) => /^\d/.test(nameOf(step.path)) || isCited(step, steps, readme);
  const isWorker = (step: Step) =>
    step.saves.some(isData) || isListed(step) || (depthOf(step.path) === 1 && savers.length > 0);
  const isStep = (step: Step) => savers.includes(step) || (step.inputs.length > 0 && isWorker(step));
  const { found, spare, rivals } = mastersAmong(steps, savers.length > 0 ? analysis.filter(isStep) : analysis, readme);
  if (rivals.length > 0) return { pipeline: [], rivals: rivals.map(({ path }) => path).sort() };

  const leftBy = (masters: Step[]) => {
    const reached = reachFrom([...masters, ...spare]);
    const wanted = masters.length > 0 ? savers : analysis.filter(isStep);
    const ruling = masters.filter((master) => isNamed(master) && reachFrom([master]).size > 2);
    const owned = wanted.filter((step) => reached.has(step) || ruling.some((master) => isOver(master, step)));
    // A script with the name of one of those is a copy of it.
    const left = wanted.filter(({ path }) => !owned.some((step) => nameOf(step.path) === nameOf(path)));
    // What the masters leave out, if it is little, is a finding and no part of the pipeline.
    return left.length > wanted.length / 4 ? left : [];
  };
  // Scripts that only look like masters must be few, and account for the rest.
  const masters = found.length <= 3 && leftBy(found).length === 0 ? found : found.filter(isNamed);
  const [entries, left] = [masters.map(({ path }) => path), leftBy(masters)];

  const covers = (given: string[], top: string) => {
    const covered = reachFrom(given.flatMap((entry) => firstSteps(all, entry)));
    return left.every((step) => topOf(step.path) !== top || covered.get(step)?.reached === 'yes');
  };
  let tops = [...new Set(left.map(({ path }) => topOf(path)))];
  const entryFor = (top: string) => (covers([top], top) ? top : `${escapeGlob(top)}/**`);
  // A folder of modules is reached from the scripts that load them.
  for (const top of tops) {
    const others = tops.filter((other) => other !== top);
    if (covers(others.map(entryFor), top)) tops = others;
  }
  const more = tops.map(entryFor);
  return { pipeline: [...entries.filter((path) => !more.includes(`${topOf(path)}/**`)), ...more].sort(), rivals: [] };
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

/** Each that runs something of `wanted` which those before it do not. `spare` are the versions that are not in use. */
function mastersAmong(steps: Step[], wanted: Step[], readme: string) {
  const candidates = steps
    .filter(({ path }) => depthOf(path) <= DEEPEST)
    .map((step) => {
      const reach = reachFrom([step]);
      const all = [...reach.keys()];
      const surely = all.filter((each) => reach.get(each)?.reached === 'yes');
      const saved = surely.flatMap(({ outputs }) => outputs.filter(isExhibit).map(({ path }) => nameOf(path)));
      const exhibits = [...new Set(saved)].filter((name) => !isNameless(name));
      return { step, all, surely, exhibits, depth: depthOf(step.path), cited: isCited(step, steps, readme) };
    })
    .filter(({ step, all, surely, cited }) => {
      if (isNamed(step))
        return drivenBy(step, all) > 0 || wanted.filter((each) => all.includes(each)).length > wanted.length / 2;
      const isHinted = step.outputs.length === 0 && (cited || PERHAPS_MASTER.test(nameOf(step.path)));
      return drivenBy(step, surely) > (isHinted ? 1 : Math.max(2, wanted.length / 3));
    });
  type Candidate = (typeof candidates)[number];
  const weight = ({ step, depth, cited }: Candidate) =>
    Number(isNamed(step)) * 8 + Number(depth === 1) * 4 + Number(cited) * 2 + Number(depth === 2);
  const ranked = candidates
    .filter(({ step, depth }) => !candidates.some((other) => other.all.includes(step) && other.depth < depth))
    .sort((a, b) => weight(b) - weight(a) || b.surely.length - a.surely.length);

  const [chosen, spare, rivals] = [[] as Candidate[], [] as Step[], new Set<Step>()];
  for (const next of ranked) {
    const adds = (key: 'all' | 'surely') =>
      wanted.some((each) => next[key].includes(each) && !chosen.some((master) => master[key].includes(each)));
    if (!adds('surely') && !adds('all') && (chosen.length > 0 || next.depth > 1)) continue;
    if (!isNamed(next.step) && chosen.some(({ step }) => isNamed(step) && isOver(step, next.step))) continue;
    const isApart = ({ all }: Candidate) => !next.all.some((each) => !isHelper(each) && all.includes(each));
    const twin = chosen.find((other) => isApart(other) && areMostlyShared(other.exhibits, next.exhibits));
    if (twin && weight(twin) === weight(next)) rivals.add(twin.step).add(next.step);
    if (twin) spare.push(next.step);
    else chosen.push(next);
  }
  // Among several versions, or beside a folder that the README passes over, the README's own master counts.
  const isPassedOver = ({ step, cited }: Candidate) =>
    !cited &&
    chosen.some((other) => other.cited) &&
    (spare.length > 0 || (depthOf(step.path) > 1 && !readme.includes(`${posix.dirname(step.path)}/`)));
  const passed = chosen.filter(isPassedOver).map(({ step }) => step);
  const found = chosen.map(({ step }) => step).filter((step) => !passed.includes(step));
  return { found, spare: [...spare, ...passed], rivals: [...rivals] };
}

/** A name that several scripts share must come with its folder. */
function isCited({ path }: Step, steps: Step[], readme: string): boolean {
  const isShared = steps.some((other) => other.path !== path && nameOf(other.path) === nameOf(path));
  return readme.includes(isShared ? path.split('/').slice(-2).join('/') : nameOf(path));
}

function areMostlyShared(some: string[], others: string[]): boolean {
  return some.filter((name) => others.includes(name)).length > Math.min(some.length, others.length) / 2;
}

function isNamed({ path }: Step): boolean {
  return MASTER.test(nameOf(path));
}

/** The step lies in or below the master's folder. */
function isOver({ path }: Step, step: Step): boolean {
  return step.path.startsWith(path.slice(0, -nameOf(path).length));
}

function drivenBy(master: Step, reached: Iterable<Step>): number {
  return [...reached].filter((step) => step !== master && !isHelper(step)).length;
}

function topOf(path: string): string {
  return path.split('/')[0] ?? path;
}
