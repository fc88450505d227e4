import { posix, relative } from 'node:path';
import { readonlyGlobs } from '../../../core/project/readonly.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { isKnown } from '../../../core/shell/types.ts';
import { Problem } from '../../../core/system/errors.ts';
import { globMatcher } from '../../../core/system/globs.ts';
import { expandPath } from '../../../core/system/paths.ts';
import { Lookup } from '../scripts/lookup.ts';
import { possiblePaths } from '../scripts/outputs.ts';
import { couldBe, givesName, hasWildcard, isNameless, nameOf } from '../scripts/paths.ts';
import { Origins } from './origin.ts';
import { listProject, type ProjectScript, readScripts, SET_ASIDE } from './project-files.ts';

const NUMBERED = /^\d/;

export interface Step extends ProjectScript {
  /** Each path that an output could have, including those that a runner tells it to write. */
  saves: string[];
  /** The scripts that it runs or loads. It is `sure` of those whose whole name it gives. */
  calls: { step: Step; sure: boolean }[];
  /** The scripts by which the pipeline gets here, ending with this one. Empty when it does not. */
  chain: string[];
  /** `maybe` when it is run by a name that is only partly known. */
  reached: 'yes' | 'maybe' | 'no';
}

/** Who produces what. All paths are relative to the project. */
export interface Index {
  files: string[];
  named: Lookup<string>;
  scripts: Step[];
  /** Where the pipeline begins, in order. */
  starts: Step[];
  origins: Origins;
}

export function pipelineOf({ research }: Pick<Workspace['config'], 'research'>): string[] {
  return [research.pipeline ?? []].flat();
}

/** A checkout may lack it, which is no fault of belay's. */
export class AbsentPipeline extends Problem {}

function entriesOf({ project, config, places }: Workspace): string[] {
  return pipelineOf(config).map((entry) => relative(project.root, expandPath(entry, project.root, places)));
}

/** All but the raw data. */
export async function filesOf(workspace: Workspace): Promise<string[]> {
  const isRaw = globMatcher(readonlyGlobs(workspace).inside);
  return (await listProject(workspace, workspace.project.dir, isRaw, entriesOf(workspace))).files;
}

/** A worker keeps the last one, and all that it has traced, for as long as no script changes. */
let last: { key: string; read: ProjectScript[]; graph: Omit<Index, 'files' | 'named'> } | undefined;

export async function indexProject(workspace: Workspace, files: string[]): Promise<Index> {
  const entries = entriesOf(workspace);
  const [read, key] = [await readScripts(workspace.project.dir, files, entries), entries.join('\0')];
  if (last?.key !== key || last.read.length !== read.length || last.read.some((each, at) => each !== read[at])) {
    last = { key, read, graph: graphOf(connect(read), entries) };
  }
  return { files, named: new Lookup(files, String), ...last.graph };
}

function graphOf(scripts: Step[], entries: string[]) {
  const starts = entries.flatMap((entry) => {
    const steps = firstSteps(scripts, entry);
    if (steps.length > 0) return steps;
    throw new AbsentPipeline(
      `There is no script at ${entry || '.'}. Correct [research] pipeline, then run: belay trust`,
    );
  });
  for (const [step, { reached, chain }] of reachFrom(starts)) Object.assign(step, { reached, chain });
  for (const step of scripts) if (step.unread && step.reached === 'no') step.reached = 'maybe';
  return { scripts, starts, origins: new Origins(scripts) };
}

/** Works out which scripts each one runs, and hands a script the files that its runner names beside it. */
export function connect(scripts: ProjectScript[]): Step[] {
  const unlinked = { calls: [], chain: [], reached: 'no' as const };
  const steps = scripts.map((each): Step => ({ ...each, ...unlinked, saves: each.outputs.flatMap(possiblePaths) }));
  const lookup = new Lookup(steps, ({ path }) => path);
  for (const caller of steps) {
    caller.calls = [...new Set(caller.runs)].flatMap((target) => {
      const called = scriptsNamed(target, caller, lookup);
      const isClear = called.length === 1 || isKnown(nameOf(target));
      return called.map((step) => ({ step, sure: isClear && givesName(target, step.path) }));
    });
  }
  for (const runner of steps.filter(({ path }) => !SET_ASIDE.test(path))) {
    for (const { script, outputs, names } of runner.jobs) {
      const [step, other] = scriptsNamed(script, runner, lookup);
      if (!step || other) continue;
      const saves = outputs.flatMap(possiblePaths).filter((path) => !isNameless(path));
      step.saves = [...step.saves, ...saves];
      step.names = [...step.names, ...names.filter((name) => !saves.includes(name))];
    }
  }
  return steps;
}

/** The scripts that a glob names. In a folder, the numbered scripts and those in numbered subfolders, or else all. */
export function firstSteps(scripts: Step[], entry: string): Step[] {
  const own = scripts.filter(({ path }) => path === entry);
  if (own.length > 0) return own;
  const inOrder = new Intl.Collator('en', { numeric: true });
  const sorted = scripts.toSorted((a, b) => inOrder.compare(a.path, b.path));
  if (entry.includes('*')) return sorted.filter(({ path }) => globMatcher([entry])(path) && !SET_ASIDE.test(path));
  const below = (path: string) => posix.relative(`/${entry}`, `/${path}`);
  const inside = sorted.filter(({ path }) => !below(path).startsWith('../') && !SET_ASIDE.test(below(path)));
  const numbered = inside.filter(({ path }) => NUMBERED.test(below(path)) || NUMBERED.test(nameOf(path)));
  return numbered.length > 0 ? numbered : inside;
}

export function reachFrom(starts: Step[]): Map<Step, Pick<Step, 'reached' | 'chain'>> {
  const found = new Map<Step, Pick<Step, 'reached' | 'chain'>>();
  const queue = starts.map((step) => ({ step, reached: 'yes' as Step['reached'], chain: [step.path] }));
  for (const { step, reached, chain } of queue) {
    if ([reached, 'yes'].includes(found.get(step)?.reached ?? 'no')) continue;
    found.set(step, { reached, chain });
    for (const { step: next, sure } of step.calls) {
      queue.push({ step: next, reached: sure ? reached : 'maybe', chain: [...chain, next.path] });
    }
  }
  return found;
}

/** A change to one of these may take a script out of the pipeline. */
export function callersIn({ starts, scripts }: Index): string[] {
  const drives = ({ reached, calls }: Step) => reached === 'yes' && calls.some(({ step }) => !isHelper(step));
  return [...starts, ...scripts.filter(drives)].map(({ path }) => path);
}

/** A script that saves files under names of its own is a step, and no helper. */
export function isHelper({ saves, isRunner }: Step): boolean {
  return !isRunner && saves.every(isNameless);
}

/** The script beside the caller or at the top, or else every one that the name could mean. */
function scriptsNamed(target: string, caller: Step, lookup: Lookup<Step>): Step[] {
  // A Makefile may call itself. A script that seems to has changed its folder.
  const named = lookup.namedLike(target).filter((step) => step !== caller || step.isRunner);
  const usual = [posix.join(posix.dirname(caller.path), target), posix.normalize(target)];
  const exact = named.filter(({ path }) => usual.includes(path));
  if (exact.length > 0) return exact;
  const fitting = named.filter(({ path }) => couldBe(target, path));
  const current = fitting.filter(({ path }) => !SET_ASIDE.test(path));
  return current.length > 0 || hasWildcard(target) ? current : fitting;
}
