import { join, posix } from 'node:path';
import { isKnown, UNKNOWN } from '../../../core/shell/types.ts';
import { isFile } from '../../../core/system/files.ts';
import { upwards } from '../../../core/system/paths.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import { extensionOf, FIGURE_TYPES, inExhibitFolder, isFigure, nameOf } from '../scripts/paths.ts';
import { formatOf, FORMATS } from './deck-formats.ts';
import type { Index } from './pipeline.ts';

const NOT_A_DECK = /^(readme|changelog|contributing|license|claude|agents|session-state|queue|todo|tasks)\b/i;
const MACRO = /\\(?:(?:re)?newcommand\*?|def)\s*\{?(\\[a-z]+)\}?\s*\{([^{}#]*)\}/gi;
const GRAPHICS_PATH = /\\graphicspath\s*\{((?:\s*\{[^{}]*\})+)/g;
const DOCUMENT = /\\(\w*input|include\w*|\w*section|documentclass|begin\{frame)\b|^#+ /m;
/** A table that only commands come before. */
const TABLE = /^\s*(\\.*\n\s*|[{}]\s*){0,20}(\\begin\{\w*(tabular|table|tblr)|<table|\||[^&\n]*&.*\\\\)/u;

export function isDeck(path: string): boolean {
  return Object.hasOwn(FORMATS, extensionOf(path)) && !NOT_A_DECK.test(nameOf(path));
}

/** Most Markdown includes nothing, and is not worth indexing the project for. */
export function includesAnything(file: string): boolean {
  return (textOnDisk(file) ?? '').search(formatOf(file).includes) >= 0;
}

/** Reads the decks and papers of one project. All paths are relative to it. */
export class Decks {
  readonly #dir: string;
  readonly #files: string[];
  readonly #saved: Set<string>;
  readonly #texts = new Map<string, string>();

  constructor(dir: string, { files, scripts }: Index) {
    this.#dir = dir;
    this.#files = files;
    this.#saved = new Set(scripts.flatMap(({ saves }) => saves.map(nameOf)));
  }

  /** The figures and tables that a deck includes, itself or through its parts. What cannot be told is UNKNOWN. */
  includedBy(deck: string): string[] {
    const [parts, exhibits] = [new Set([deck]), new Set<string>()];
    const preamble = this.#preambleOf(deck);
    const macros = new Map([...preamble.matchAll(MACRO)].map(([, name, value]) => [name, value ?? '']));
    const expand = (path: string) => path.replace(/(\\[a-z]+)(?:\{\})? */gi, (_, name) => macros.get(name) ?? UNKNOWN);
    const searched = [...preamble.matchAll(GRAPHICS_PATH)].flatMap(
      ([, list = '']) => list.match(/[^{}\s][^{}]*/g) ?? [],
    );
    for (const part of parts) {
      for (const [whole, ...groups] of this.#visible(part).matchAll(formatOf(part).includes)) {
        const given = clean(expand(groups.find(Boolean) ?? ''));
        if (!given) continue;
        const isInput = /^(\\(?!include(graphics|svg))|\{\{)/.test(whole);
        const path = this.#locate(given, part, isInput ? ['tex'] : FIGURE_TYPES, isInput ? [] : searched.map(expand));
        if (isInput ? this.isTable(path) : isFigure(path)) exhibits.add(path);
        else if (isInput) parts.add(path);
      }
    }
    return [...exhibits];
  }

  /** A paper, a deck or a section of one. */
  isDocument(path: string): boolean {
    return DOCUMENT.test(this.#visible(path));
  }

  /** A table, or a number that a script saves, as opposed to a section or a preamble. */
  isTable(path: string): boolean {
    if (this.isDocument(path)) return false;
    return inExhibitFolder(path) || this.isSaved(path) || TABLE.test(this.#visible(path).slice(0, 2000));
  }

  /** Some script saves a file of this name. */
  isSaved(path: string): boolean {
    return this.#saved.has(nameOf(path));
  }

  /** A section, or a paper with its preamble in a file of its own, has definitions in the project's other files. */
  #preambleOf(deck: string): string {
    const others = extensionOf(deck) === 'tex' ? this.#files.filter((path) => /\.(tex|sty|cls)$/.test(path)) : [];
    return [...others, deck].map((path) => this.#visible(path)).join('\n');
  }

  #locate(given: string, from: string, types: string[], searched: string[]): string {
    const hasType = [...FIGURE_TYPES, ...Object.keys(FORMATS), 'txt', 'mp4', 'webp'].includes(extensionOf(given));
    const names = hasType ? [given] : types.map((type) => `${given}.${type}`);
    const inside = (path: string) => posix.relative(this.#dir, path);
    if (!isKnown(given)) return names[0] ?? given;
    const within = (base: string) =>
      ['', ...searched].flatMap((folder) => names.map((name) => inside(posix.resolve(base, folder, name))));
    const bases = [...upwards(join(this.#dir, posix.dirname(from)), this.#dir)];
    const candidates = [
      ...bases.flatMap(within),
      ...names.filter((name) => name.startsWith('/')).map((name) => name.slice(1)),
    ];
    const found = candidates.find((path) => isFile(join(this.#dir, path)));
    // Not built yet: only the name is certain, unless it was given in full.
    const isCertain = hasType && searched.length === 0 && /\\documentclass|^[^\\]*$/.test(this.#visible(from));
    return (
      found ?? (isCertain ? candidates[0] : undefined) ?? `${UNKNOWN}/${nameOf(given)}${hasType ? '' : `.${types[0]}`}`
    );
  }

  #visible(path: string): string {
    const { hidden } = formatOf(path);
    // A chunk in braces is run, so it stays.
    const text =
      this.#texts.get(path) ??
      (textOnDisk(join(this.#dir, path)) ?? '')
        .replace(/\r\n?/g, '\n')
        .replace(hidden, (match) => (/^```+ *\{/.test(match) ? match : ''));
    this.#texts.set(path, text);
    return text;
  }
}

/** Empty for an address, and for the parameter of a macro. */
function clean(given: string): string {
  if (/^([a-z]{2,}:|\/\/)|#\d|\{\{|\$\{/i.test(given)) return '';
  return given
    .replace(/[?#].*|["{}]/g, '')
    .replaceAll('%20', ' ')
    .trim();
}
