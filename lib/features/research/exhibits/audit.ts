import { join, posix } from 'node:path';
import type { Workspace } from '../../../core/project/workspace.ts';
import { isKnown, shown, UNKNOWN } from '../../../core/shell/types.ts';
import { isFile } from '../../../core/system/files.ts';
import { isExhibit, possiblePaths } from '../scripts/outputs.ts';
import { couldBe, FIGURE_TYPES, isFigure, isNameless, nameOf, stemOf } from '../scripts/paths.ts';
import { readCanon } from './canon.ts';
import { Decks, isDeck } from './decks.ts';
import { originOf, type Origin } from './origin.ts';
import { indexProject, type Index, type Step } from './pipeline.ts';
import { staleAgainst } from './staleness.ts';

const DECORATION =
  /(?<![a-z])(logo|photo|headshot|portrait|avatar|icon|banner|background|screenshot|qr)s?(?![a-z])|logo\.|\.jpe?g$/i;

const UNTOLD: Origin = { state: 'unknown' };

export interface Exhibit {
  path: string;
  state: Origin['state'] | 'missing' | 'stale';
  script: string | null;
  /** The scripts by which the pipeline gets to `script`, ending with it. */
  steps: string[];
  decks: string[];
  /** It is in the list of final exhibits. */
  listed: boolean;
  /** What is wrong with it, as the rest of a sentence. */
  problem: string | null;
}

/** Traces a project's figures and tables to its pipeline. */
export class Audit {
  readonly index: Index;
  readonly #workspace: Workspace;
  readonly #decks: Decks;
  readonly #canon: string;

  static async open(workspace: Workspace, pipeline: string): Promise<Audit> {
    return new Audit(workspace, await indexProject(workspace, pipeline));
  }

  constructor(workspace: Workspace, index: Index) {
    this.index = index;
    this.#workspace = workspace;
    this.#decks = new Decks(workspace.project.dir, index);
    this.#canon = posix.normalize(workspace.config.research.exhibits);
  }

  /** What one deck includes. */
  inDeck(deck: string): Exhibit[] {
    return this.#included(deck).map((path) => this.#trace(path, [deck], false));
  }

  /** What the list of final exhibits names. */
  async inCanon(): Promise<Exhibit[]> {
    return this.#withAge(this.#listed().map((path) => this.#trace(path, this.index.files.filter(isDeck), true)));
  }

  /** All that is listed, included by a deck, or there because the pipeline saves it. */
  async everything(): Promise<Exhibit[]> {
    const listed = this.#listed();
    const uses = new Map([...listed, ...this.#saved()].map((path) => [path, [] as string[]]));
    for (const deck of this.index.files.filter((path) => isDeck(path) && path !== this.#canon)) {
      if (this.#decks.isTable(deck) || this.#isRendering(deck)) continue;
      for (const path of this.#included(deck)) uses.set(path, [...(uses.get(path) ?? []), deck]);
    }
    const traced = [...uses].map(([path, decks]) => ({ ...this.#trace(path, decks, listed.includes(path)), decks }));
    return (await this.#withAge(traced)).sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  #listed(): string[] {
    return readCanon(this.#workspace.project.dir, this.#canon, this.index.files, this.#decks) ?? [];
  }

  #saved(): string[] {
    const outputs = this.index.scripts.flatMap((script) => (script.reached === 'no' ? [] : script.outputs));
    const patterns = outputs
      .filter(isExhibit)
      .flatMap(possiblePaths)
      .filter((pattern) => !isNameless(pattern));
    return this.index.files.filter(
      (path) => patterns.some((pattern) => couldBe(pattern, path)) && (!isDeck(path) || this.#decks.isTable(path)),
    );
  }

  /** Logos and photos count only when a script saves them. */
  #included(deck: string): string[] {
    const isDecoration = (path: string) => DECORATION.test(path) && !this.#decks.isSaved(path);
    return this.#decks
      .includedBy(deck)
      .map((path) => this.#whenBuilt(path))
      .filter((path) => !isDecoration(path));
  }

  /** A figure that is not built yet is known only by its name, and will be what a script saves under that name. */
  #whenBuilt(path: string): string {
    if (!path.startsWith(`${UNKNOWN}/`)) return path;
    const names = isFigure(path) ? FIGURE_TYPES.map((type) => `${stemOf(path)}.${type}`) : [nameOf(path)];
    const saved = this.index.scripts.flatMap(({ saves }) => saves);
    return saved.find((pattern) => names.includes(nameOf(pattern))) ?? path;
  }

  /** What Quarto or R Markdown made of a deck. */
  #isRendering(path: string): boolean {
    const sources = ['qmd', 'Rmd'].map((type) => path.replace(/\.\w+$/, `.${type}`));
    return !sources.includes(path) && sources.some((source) => this.index.files.includes(source));
  }

  #trace(path: string, decks: string[], listed: boolean): Exhibit {
    const { state, script } = isKnown(nameOf(path)) ? originOf(this.index, path, decks) : UNTOLD;
    const traced = { path: shown(path), script: script?.path ?? null, steps: script?.chain ?? [], decks, listed };
    if (listed && !isFile(join(this.#workspace.project.dir, path))) {
      return { ...traced, state: 'missing', problem: 'is missing' };
    }
    const problem = script ? `is saved by ${script.path}, which the pipeline never runs` : 'is saved by no script';
    return { ...traced, state, problem: state === 'off-pipeline' ? problem : null };
  }

  async #withAge(exhibits: Exhibit[]): Promise<Exhibit[]> {
    const made = exhibits.flatMap(({ path, state, listed, script }): [string, Step][] => {
      const step = this.index.scripts.find((candidate) => candidate.path === script);
      return listed && state === 'ok' && step ? [[path, step]] : [];
    });
    const stale = await staleAgainst(this.#workspace, this.index, new Map(made));
    return exhibits.map((exhibit) => {
      const source = stale.get(exhibit.path);
      return source ? { ...exhibit, state: 'stale', problem: `is older than a change to ${source}` } : exhibit;
    });
  }
}
