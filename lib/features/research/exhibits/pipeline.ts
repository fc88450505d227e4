import { join, posix, relative } from 'node:path';
import type { Workspace } from '../../../core/project/workspace.ts';
import { isKnown, UNKNOWN } from '../../../core/shell/types.ts';
import { Problem } from '../../../core/system/errors.ts';
import { globMatcher } from '../../../core/system/globs.ts';
import { expandPath } from '../../../core/system/paths.ts';
import { walk } from '../../../core/system/walk.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import { LANGUAGES } from '../scripts/languages.ts';
import { possiblePaths } from '../scripts/outputs.ts';
import { couldBe, hasWildcard, nameOf } from '../scripts/paths.ts';
import { readScript, type Script } from '../scripts/script.ts';
import { languageOf, sourceOfFile } from '../scripts/source.ts';

const NOT_THE_PROJECT = /(^|\/)(\.[^/]*|node_modules|renv|packrat|venv|site-packages|__pycache__|_freeze|ado\/plus)$/;
const SET_ASIDE = /(^|\/)_?(old|archived?|attic|deprecated|scratch|sandbox|unused|explor\w*)\//i;
const NUMBERED = /^\d/;

/** A script that is too large to read could save and run anything. */
const UNREAD: Script = {
  outputs: (['figure', 'table'] as const).map((kind) => ({ path: UNKNOWN, kind })),
  runs: [],
  names: [],
  copies: false,
};

export interface Step extends Script {
  path: string;
  /** Each path that an output could have. */
  saves: string[];
  /** The scripts by which the pipeline gets here, ending with this one. Empty when it does not. */
  chain: string[];
  /** `maybe` when it is run by a name that is only partly known. */
  reached: 'yes' | 'maybe' | 'no';
}

/** Who produces what. All paths are relative to the project. */
export interface Index {
  files: string[];
  scripts: Step[];
}

export async function indexProject(workspace: Workspace, pipeline: string): Promise<Index> {
  const { project, config, places } = workspace;
  const entry = relative(project.root, expandPath(pipeline, project.root, places));
  const isRaw = globMatcher(config.guard.readonly);
  const wanted = (path: string) => !NOT_THE_PROJECT.test(path) && !isRaw(path);
  const listing = await walk(workspace, project.dir, ['', entry], wanted);
  const files = [...new Set(listing.files)].sort();
  const scripts: Step[] = [];
  for (const path of files) {
    const language = languageOf(path) ?? (path === entry ? LANGUAGES.shell : undefined);
    if (!language) continue;
    const text = textOnDisk(join(project.dir, path));
    const script = text === undefined ? UNREAD : readScript(sourceOfFile(path, text, language));
    scripts.push({ ...script, path, saves: script.outputs.flatMap(possiblePaths), chain: [], reached: 'no' });
    await new Promise(setImmediate);
  }
  const starts = firstSteps(scripts, entry);
  if (starts.length === 0) {
    throw new Problem(`There is no script at ${pipeline}. Correct [research] pipeline, then run: belay trust`);
  }
  follow(scripts, starts);
  return { files, scripts };
}

/** In a folder, the numbered scripts and those in numbered subfolders. If it has none, all of them. */
function firstSteps(scripts: Step[], entry: string): Step[] {
  const own = scripts.filter(({ path }) => path === entry);
  if (own.length > 0) return own;
  const below = (path: string) => posix.relative(`/${entry}`, `/${path}`);
  const inside = scripts.filter(({ path }) => !below(path).startsWith('../') && !SET_ASIDE.test(below(path)));
  const numbered = inside.filter(({ path }) => NUMBERED.test(below(path)) || NUMBERED.test(nameOf(path)));
  return numbered.length > 0 ? numbered : inside;
}

function follow(scripts: Step[], starts: Step[]): void {
  const queue = starts.map((step) => Object.assign(step, { reached: 'yes', chain: [step.path] }) as Step);
  for (const caller of queue) {
    for (const target of new Set(caller.runs)) {
      const reached = isKnown(nameOf(target)) ? caller.reached : 'maybe';
      for (const step of scriptsNamed(target, caller, scripts)) {
        if (step.reached === 'yes' || step.reached === reached) continue;
        queue.push(Object.assign(step, { reached, chain: [...caller.chain, step.path] }));
      }
    }
  }
}

/** The script beside the caller or at the top, or else every one that the name could mean. */
function scriptsNamed(target: string, caller: Step, scripts: Step[]): Step[] {
  const usual = [posix.join(posix.dirname(caller.path), target), posix.normalize(target)];
  const exact = usual.flatMap((path) => scripts.filter((script) => script.path === path));
  if (exact.length > 0) return exact;
  const fitting = scripts.filter(({ path }) => couldBe(target, path));
  const current = fitting.filter(({ path }) => !SET_ASIDE.test(path));
  return current.length > 0 || hasWildcard(target) ? current : fitting;
}
