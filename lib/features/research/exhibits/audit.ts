import { posix } from 'node:path';
import type { Workspace } from '../../../core/project/workspace.ts';
import { shown } from '../../../core/shell/types.ts';
import { realName } from '../../../core/system/files.ts';
import { isExhibit, possiblePaths } from '../scripts/outputs.ts';
import { couldBe, extensionOf, isData, isFigure, isNameless } from '../scripts/paths.ts';
import { readCanon } from './canon.ts';
import { Decks, isDeck, isWholeDocument } from './decks.ts';
import { holdsNumbers } from './numbers.ts';
import { filesOf, indexProject, type Index, type Step } from './pipeline.ts';
import { SET_ASIDE } from './project-files.ts';
import { rawDataOf, type RawData } from './staleness.ts';
import { Tracer, type Trace } from './trace.ts';

const DECORATION =
  /(?<![a-z])(logo|photo|headshot|portrait|avatar|icon|banner|background|screenshot|qr|drawio|diagram|flow.?chart|dag)s?(?![a-z])|logo\.|example-image|^data\//i;
const JPEG = /\.jpe?g$/i;
const FINE: Trace['state'][] = ['ok', 'unknown', 'accepted'];

export interface Exhibit extends Omit<Trace, 'script'> {
  path: string;
  script: string | null;
  /** The scripts by which the pipeline gets to `script`, ending with it. */
  steps: string[];
  decks: string[];
  /** It is in the list of final exhibits. */
  listed: boolean;
  /** It is listed, or a deck includes it. */
  final: boolean;
  /** The reason, if that is a finding. */
  problem: string | null;
}

/** Traces a project's figures and tables to its pipeline. */
export class Audit {
  readonly index: Index;
  readonly decks: Decks;
  readonly tracer: Tracer;
  readonly #workspace: Workspace;
  readonly #canon: string;

  static async open(workspace: Workspace, files?: string[]): Promise<Audit> {
    const index = await indexProject(workspace, files ?? (await filesOf(workspace)));
    return new Audit(workspace, index, await rawDataOf(workspace));
  }

  constructor(workspace: Workspace, index: Index, raw: RawData) {
    this.index = index;
    this.decks = new Decks(workspace.project.dir, index);
    this.tracer = new Tracer(workspace, index, raw);
    this.#workspace = workspace;
    this.#canon = posix.normalize(workspace.config.research.exhibits);
  }

  /** The papers and decks, and their sections, less those that are set aside or that a program wrote. */
  papers(): string[] {
    const isGenerated = (path: string) =>
      this.index.origins.of(path).state === 'ok' && !isWholeDocument(this.decks.visible(path));
    const isWritten = (path: string) => !this.decks.isTable(path) && !this.#isRendering(path) && !isGenerated(path);
    return this.index.files.filter(
      (path) => isDeck(path) && path !== this.#canon && !SET_ASIDE.test(path) && isWritten(path),
    );
  }

  /** All that is listed, included by a paper, or there because the pipeline saves it. */
  async everything(): Promise<Exhibit[]> {
    const listed = readCanon(this.#workspace.project.dir, this.#canon, this.index.files, this.decks) ?? [];
    const uses = new Map([...listed, ...this.#saved()].map((path) => [path, [] as string[]]));
    for (const { path, decks } of this.#included()) uses.set(path, [...new Set([...(uses.get(path) ?? []), ...decks])]);
    for (const path of uses.keys()) this.tracer.sightings.of(path);
    const exhibits: Exhibit[] = [];
    for (const [path, decks] of uses) {
      exhibits.push(await this.#trace(path, decks, listed.includes(path)));
      await new Promise(setImmediate);
    }
    this.tracer.sightings.save();
    return exhibits.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** The data files on record that the pipeline reads or saves. */
  dataInUse(): string[] {
    const isUsed = (path: string) => this.index.origins.mentioning(path).some(({ reached }) => reached === 'yes');
    return this.tracer.sightings.paths().filter((path) => isData(path) && isUsed(path));
  }

  #saved(): string[] {
    const outputs = this.index.scripts.flatMap((script) => (script.reached === 'no' ? [] : script.outputs));
    const patterns = new Set(outputs.filter(isExhibit).flatMap(possiblePaths));
    const saved = [...patterns]
      .filter((pattern) => !isNameless(pattern))
      .flatMap((pattern) => this.index.named.namedLike(pattern).filter((path) => couldBe(pattern, path)))
      .filter((path) => !SET_ASIDE.test(path) && (!isDeck(path) || this.decks.isTable(path)));
    const isSecondName = (path: string) => {
      const real = realName(this.#workspace.project.dir, path);
      return real !== path && saved.includes(real);
    };
    return saved.filter((path) => !isSecondName(path));
  }

  /** A section is read as part of its paper, which knows where its paths start. */
  #included(): { path: string; decks: string[] }[] {
    const papers = this.papers().map((deck) => ({ deck, ...this.decks.contentsOf(deck) }));
    const isSection = (path: string) =>
      !isWholeDocument(this.decks.visible(path)) && papers.some(({ deck, parts }) => deck !== path && parts.has(path));
    return papers
      .filter(({ deck, exhibits }) => exhibits.length > 0 && !isSection(deck))
      .flatMap(({ deck, exhibits }) => exhibits.map(({ path, part }) => ({ path, decks: [deck, part] })))
      .filter(({ path }) => !this.#isDecoration(path) && !this.#isOnlyWords(path));
  }

  /** Logos and photos count only when a script saves them, and JPEGs only where scripts save such files. */
  #isDecoration(path: string): boolean {
    const savesSuch = ({ outputs }: Step) => outputs.some((output) => extensionOf(output.path) === extensionOf(path));
    return (
      !this.decks.isSaved(path) && (DECORATION.test(path) || (JPEG.test(path) && !this.index.scripts.some(savesSuch)))
    );
  }

  /** A table of notation or definitions is written like the rest of the paper. */
  #isOnlyWords(path: string): boolean {
    if (isFigure(path) || this.index.origins.mentioning(path).length > 0 || !this.tracer.sightings.of(path))
      return false;
    return !holdsNumbers(this.decks.visible(path));
  }

  /** What Quarto or R Markdown made of a deck. */
  #isRendering(path: string): boolean {
    const sources = ['qmd', 'Rmd', 'rmd', 'ipynb'].map((type) => path.replace(/\.\w+$/, `.${type}`));
    return !sources.includes(path) && sources.some((source) => this.index.named.namedLike(source).length > 0);
  }

  async #trace(path: string, decks: string[], listed: boolean): Promise<Exhibit> {
    const { script, ...trace } = await this.tracer.trace(path, decks, listed);
    const final = listed || decks.length > 0;
    // An exhibit that nothing uses may be left to age.
    const isFine = FINE.includes(trace.state) || (trace.state === 'stale' && !final);
    const made = { script: script?.path ?? null, steps: script?.chain ?? [] };
    const problem = isFine ? null : (trace.reason ?? null);
    return { path: shown(path), ...trace, ...made, decks, listed, final, problem };
  }
}
