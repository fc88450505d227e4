// One file's state, from what was seen to make it and from what the scripts say.
import { dirname, join } from 'node:path';
import type { Workspace } from '../../../core/project/workspace.ts';
import { isKnown } from '../../../core/shell/types.ts';
import { isFile, statOf } from '../../../core/system/files.ts';
import { escapeGlob, globMatcher } from '../../../core/system/globs.ts';
import { isLabelledSimulation, PLACEHOLDERS } from '../scripts/fabrication.ts';
import { nameOf } from '../scripts/paths.ts';
import { comparableHash } from './comparable.ts';
import { History } from './history.ts';
import type { Origin } from './origin.ts';
import { callersIn, type Index, type Step } from './pipeline.ts';
import { SET_ASIDE } from './project-files.ts';
import { Sightings } from './sightings.ts';
import { sourcesIn } from './sources.ts';
import { agesIn, type RawData } from './staleness.ts';
import { witness } from './witness.ts';

export interface Trace {
  state: Origin['state'] | 'accepted' | 'missing' | 'stale' | 'made-up';
  script?: Step;
  /** Why it is not `ok`, as the rest of a sentence about the file. */
  reason?: string;
  /** The other file that is to blame. */
  cause?: string;
  /** The pipeline's own file, of which this is a copy. */
  original?: string;
}

export class Tracer {
  readonly sightings: Sightings;
  readonly #sourcesOf;
  readonly #workspace: Workspace;
  readonly #index: Index;
  readonly #raw: RawData;
  readonly #stalenessOf;

  constructor(workspace: Workspace, index: Index, raw: RawData) {
    this.#workspace = workspace;
    this.#index = index;
    this.#raw = raw;
    this.sightings = new Sightings(workspace);
    this.#sourcesOf = sourcesIn(index, [...raw.hashes.keys()]);
    this.#stalenessOf = agesIn(new History(workspace), index, this.#sourcesOf, this.sightings, raw);
  }

  async trace(path: string, decks: string[], listed: boolean): Promise<Trace> {
    const accepted = this.acceptance(path);
    if (accepted) return { state: 'accepted', reason: `is made elsewhere: ${accepted}` };
    if (!isKnown(nameOf(path))) return { state: 'unknown', reason: 'has a name that belay cannot work out' };
    const origin = this.#index.origins.of(path, decks);
    if (!isFile(join(this.#workspace.project.dir, path))) {
      // A folder that is a link, or is filled when the paper is built, is often kept out of git.
      const isUnlinked =
        !statOf(join(this.#workspace.project.dir, dirname(path))) && this.#index.named.namedLike(path).length > 0;
      if (!isKnown(path) || path.startsWith('../') || isUnlinked) {
        return { state: 'unknown', script: origin.script, reason: 'is not in the project, and may be kept elsewhere' };
      }
      const unmade = origin.state === 'off-pipeline' ? `, and ${origin.reason}` : '';
      return { state: 'missing', script: origin.script, reason: `is missing${unmade}` };
    }

    const { offender, byPipeline, script = origin.script } = this.#witness(path);
    const copy = offender || (origin.state !== 'ok' && !byPipeline) ? this.#copied(path) : undefined;
    if (copy?.same) return { ...(await this.trace(copy.original, [], listed)), original: copy.original };
    if (copy && (!offender || origin.state !== 'ok')) {
      const { original } = copy;
      return { state: 'stale', script, reason: `differs from ${original}, which the pipeline makes`, cause: original };
    }
    if (offender) return { state: 'off-pipeline', script: origin.script, reason: `was last written by ${offender}` };
    const isSure = origin.state === 'ok' || (byPipeline && (script !== origin.script || origin.alone));
    if (isSure && script && script.reached !== 'no') return this.#upstream(path, script, listed);
    if (!byPipeline || origin.state !== 'off-pipeline' || this.#mayHaveLeft(path, origin)) return origin;
    return { state: 'unknown', reason: 'came from a run of the pipeline, but belay cannot tell from which script' };
  }

  /** The reason that the person gave. */
  acceptance(path: string): string | undefined {
    const entries = Object.entries(this.#workspace.config.research.accept);
    return entries.find(([glob]) => [path, nameOf(path)].some(globMatcher([glob, escapeGlob(glob)])))?.[1];
  }

  /** What was seen to write a file in the pipeline's place. */
  offenderOf(path: string): string | undefined {
    if (this.#raw.hashes.has(path) || this.acceptance(path)) return undefined;
    const { offender } = this.#witness(path);
    return offender && !this.#copied(path)?.same ? offender : undefined;
  }

  /** Whether the pipeline makes a data file, or something else has made it in the pipeline's place. */
  isDerived(path: string): boolean {
    if (this.acceptance(path)) return false;
    const { offender, byPipeline } = this.#witness(path);
    return Boolean(offender ?? byPipeline) || this.#index.origins.of(path).state === 'ok';
  }

  /** The pipeline made it, but has since been changed, and no longer seems to run its script. */
  #mayHaveLeft(path: string, { script }: Origin): boolean {
    const made = this.sightings.of(path)?.made ?? 0;
    const isNewer = (caller: string) => (statOf(join(this.#workspace.project.dir, caller))?.mtimeMs ?? 0) > made;
    return script !== undefined && callersIn(this.#index).some(isNewer);
  }

  #witness(path: string) {
    return witness(this.#workspace.project.dir, this.#index, path, this.sightings.of(path)?.by);
  }

  /** The pipeline's file of the same name, or one with the same content if no script saves this name. */
  #copied(path: string): { original: string; same: boolean } | undefined {
    const { dir } = this.#workspace.project;
    const isOriginal = (other: string) => {
      if (other === path || SET_ASIDE.test(other)) return false;
      const { offender, byPipeline } = this.#witness(other);
      return !offender && (byPipeline || this.#index.origins.of(other).state === 'ok');
    };
    const namesakes = this.#index.named.namedLike(path).filter(isOriginal);
    const own = namesakes.length > 0 && comparableHash(join(dir, path));
    const twin =
      namesakes.find((other) => comparableHash(join(dir, other)) === own) ??
      (this.#index.origins.of(path).state === 'ok' ? undefined : this.sightings.twinsOf(path).find(isOriginal));
    if (twin) return { original: twin, same: true };
    const [only, second] = namesakes;
    const mayBeItsOwn =
      this.#index.origins.saving(path).some(({ reached }) => reached !== 'no') && !this.#witness(path).offender;
    return only && !second && !mayBeItsOwn ? { original: only, same: false } : undefined;
  }

  /** The pipeline makes it, so what is left to ask is from what, and when. */
  async #upstream(path: string, script: Step, listed: boolean): Promise<Trace> {
    const steps = new Set([script]);
    for (const step of steps) {
      const { scripts, inputs } = this.#sourcesOf(step);
      const isAlone = scripts.length === 1 && inputs.length === 0;
      if (step.madeUp && isAlone && ![path, script.path].some(isLabelledSimulation)) {
        const reason = `comes from ${step.path}, which uses ${step.madeUp}`;
        // Models draw at random too, so it takes the script's own word, or a session that was seen to run it.
        const isSure = step.madeUp === PLACEHOLDERS || listed || this.sightings.of(path)?.by !== undefined;
        return { state: isSure ? 'made-up' : 'unknown', script, reason, cause: step.path };
      }
      for (const input of inputs) {
        const offender = this.offenderOf(input);
        const reason = `is made from ${input}, which was last written by ${offender}`;
        if (offender) return { state: 'off-pipeline', script, reason, cause: input };
        steps.add(this.#index.origins.makerOf(input) ?? script);
      }
    }
    const staleness = script.isRunner ? undefined : await this.#stalenessOf(path, script);
    if (!staleness) return { state: 'ok', script };
    const { source, byHistory } = staleness;
    const doubt = `was committed before a change to ${source}, which may not affect it`;
    if (byHistory && !listed) return { state: 'unknown', script, reason: doubt };
    return { state: 'stale', script, reason: `is older than a change to ${source}`, cause: source };
  }
}
