import { join, posix } from 'node:path';
import { isKnown, UNKNOWN } from '../../../core/shell/types.ts';
import { isFile } from '../../../core/system/files.ts';
import { upwards } from '../../../core/system/paths.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import { oncePerKey, untilChanged } from '../remember.ts';
import { extensionOf, FIGURE_TYPES, inExhibitFolder, isAbsolute, isFigure, nameOf } from '../scripts/paths.ts';
import { formatOf, FORMATS } from './deck-formats.ts';
import type { Index } from './pipeline.ts';
import { SET_ASIDE } from './project-files.ts';

const NOT_A_DECK =
  /^(readme|changelog|contributing|license|claude|agents|session-state|queue|todo|tasks)\b|(template|(?<![a-z])old)\.\w+$/i;
const SAMPLE = /(^|\/)(examples?|templates?)([_-][^/]*)?\//i;
const MACRO = /\\(?:(?:re)?newcommand\*?|def)\s*\{?(\\[a-z]+)\}?\s*\{([^{}#]*)\}/gi;
const GRAPHICS_PATH = /\\graphicspath\s*\{((?:\s*\{[^{}]*\})+)/g;
const DOCUMENT = /\\(include(?:graphics|svg)|(?:sub)*section|chapter|maketitle|begin\{frame)\b|^#+ /m;
const INPUT = /\\(\w*input|include)\b/;
const ROWS = /\\begin\{\w*(tabular|table|tblr)|<table|^\||^[^&\n]*&.*\\\\/m;
/** A line that begins with a few plain words. */
const PROSE = /^[ \t]*\p{L}+(?:[ ,]+\p{L}+){3}/mu;

const remembered = untilChanged<ReturnType<typeof readDeck>>();

export function isDeck(path: string): boolean {
  return Object.hasOwn(FORMATS, extensionOf(path)) && !NOT_A_DECK.test(nameOf(path)) && !SAMPLE.test(path);
}

/** As opposed to notes. */
export function isPaper(path: string): boolean {
  return /\.(tex|qmd|rmd)$|(paper|manuscript|draft|slides|talk|thesis).*\.md$/i.test(path);
}

export function isWholeDocument(text: string): boolean {
  return /\\documentclass(?!.*standalone)/.test(text);
}

/** It has rows, and nothing but commands comes before them. */
export function looksLikeTable(text: string): boolean {
  const start = text.search(ROWS);
  return start >= 0 && !DOCUMENT.test(text) && !PROSE.test(text.slice(0, start));
}

/** Reads the decks and papers of one project. All paths are relative to it. */
export class Decks {
  readonly #dir: string;
  readonly #index: Index;
  readonly #saved: Set<string>;
  readonly #read = oncePerKey((path: string) =>
    remembered(join(this.#dir, path), () => readDeck(join(this.#dir, path))),
  );
  #definitions?: string;

  constructor(dir: string, index: Index) {
    this.#dir = dir;
    this.#index = index;
    this.#saved = new Set(index.scripts.flatMap(({ saves }) => saves.map(nameOf)));
  }

  /** The figures and tables that a deck includes, itself or through its parts. What cannot be told is UNKNOWN. */
  contentsOf(deck: string): { parts: Set<string>; exhibits: { path: string; part: string }[] } {
    const [parts, exhibits] = [new Set([deck]), [] as { path: string; part: string }[]];
    if (this.#read(deck).included.length === 0) return { parts, exhibits };
    const preamble = this.#preambleOf(deck);
    const macros = new Map([...preamble.matchAll(MACRO)].map(([, name, value]) => [name, value ?? '']));
    const expand = (path: string) => path.replace(/(\\[a-z]+)(?:\{\})? */gi, (_, name) => macros.get(name) ?? UNKNOWN);
    const lists = [...preamble.matchAll(GRAPHICS_PATH)].map(([, list = '']) => list);
    const searched = [...new Set(lists.join('').match(/[^{}\s][^{}]*/g))].map(expand);
    for (const part of parts) {
      for (const [whole, ...groups] of this.#read(part).included) {
        const given = clean(expand(groups.find(Boolean) ?? ''));
        if (!given) continue;
        const isInput = /^(\\(?!include(graphics|svg))|\{\{)/.test(whole);
        const [types, folders] = isInput ? [['tex'], []] : [FIGURE_TYPES, searched];
        const path = this.#locate(given, [deck, part], types, folders);
        if (isInput ? this.isTable(path) : isFigure(path)) exhibits.push({ path, part });
        else if (isInput) parts.add(path);
      }
    }
    return { parts, exhibits };
  }

  /** A paper, a deck or a section of one. */
  isDocument(path: string): boolean {
    const text = this.visible(path);
    return DOCUMENT.test(text) || (INPUT.test(text) && !looksLikeTable(text)) || isWholeDocument(text);
  }

  /** A table, or a number that a script saves, as opposed to a section or a preamble. */
  isTable(path: string): boolean {
    const [{ text, hasRows }, isAnnounced] = [this.#read(path), inExhibitFolder(path) || this.isSaved(path)];
    // A table may have a preamble of its own, and a wrapper around one has no rows.
    if (hasRows && !INPUT.test(text.slice(text.search(ROWS)))) return isAnnounced || !isWholeDocument(text);
    return isAnnounced && !this.isDocument(path);
  }

  /** Some script saves a file of this name. */
  isSaved(path: string): boolean {
    return this.#saved.has(nameOf(path));
  }

  /** A section, or a paper with its preamble in a file of its own, has definitions in the project's other files. */
  #preambleOf(deck: string): string {
    if (extensionOf(deck) !== 'tex') return this.visible(deck);
    const definitionsIn = (path: string) =>
      [MACRO, GRAPHICS_PATH].flatMap((kind) => this.visible(path).match(kind) ?? []);
    this.#definitions ??= this.#index.files
      .filter((path) => /\.(tex|sty|cls)$/.test(path))
      .flatMap(definitionsIn)
      .join('\n');
    return `${this.#definitions}\n${this.visible(deck)}`;
  }

  /** LaTeX looks from the main file's folder. A section that is read alone, or through `import`, looks from its own. */
  #locate(given: string, from: string[], types: string[], searched: string[]): string {
    const hasType = [...FIGURE_TYPES, ...Object.keys(FORMATS), 'txt', 'mp4', 'webp'].includes(extensionOf(given));
    const names = hasType ? [given] : types.map((type) => `${given}.${type}`);
    const inside = (path: string) => posix.relative(this.#dir, path);
    const within = (base: string) =>
      [...(given.startsWith('../') ? [''] : []), ...searched.filter(isKnown), ''].flatMap((folder) =>
        names.map((name) => inside(posix.resolve(base, folder, name))),
      );
    const bases = [...new Set(from.flatMap((file) => [...upwards(join(this.#dir, posix.dirname(file)), this.#dir)]))];
    const candidates = [
      ...(isKnown(given) ? bases.flatMap(within) : []),
      ...names.filter((name) => name.startsWith('/')).map((name) => name.slice(1)),
    ];
    const found =
      candidates.find((path) => this.#index.named.namedLike(path).includes(path)) ??
      candidates.find((path) => isFile(join(this.#dir, path)));
    if (found) return found;

    const [deck = ''] = from;
    const isMain = extensionOf(deck) !== 'tex' || isWholeDocument(this.visible(deck));
    const isCertain = isMain && [given, ...searched].every((path) => isKnown(path) && !isAbsolute(path));
    const isDue = (path: string) => this.isSaved(path) && this.#index.origins.saving(path).length > 0;
    const unbuilt = isCertain && (candidates.find(isDue) ?? candidates[0]);
    const namesakes = names.flatMap((name) => (isKnown(nameOf(name)) ? this.#index.named.namedLike(name) : []));
    return unbuilt || (namesakes.find((path) => !SET_ASIDE.test(path)) ?? `${UNKNOWN}/${nameOf(names[0] ?? given)}`);
  }

  /** Its text, with what is commented out or only shown left blank. */
  visible(path: string): string {
    return this.#read(path).text;
  }
}

function readDeck(file: string) {
  const { hidden, includes } = formatOf(file);
  // A chunk in braces is run, so it stays.
  const text = (textOnDisk(file) ?? '')
    .replace(/\r\n?/g, '\n')
    .replace(hidden, (match) => (/^```+ *\{/.test(match) ? match : match.replace(/[^\n]+/g, '')));
  return { text, included: [...text.matchAll(includes)], hasRows: looksLikeTable(text) };
}

/** Empty for an address, and for the parameter of a macro. */
function clean(given: string): string {
  if (/^([a-z]{2,}:|\/\/)|#\d|\{\{|\$\{/i.test(given)) return '';
  return given
    .replace(/[?#].*|["{}]/g, '')
    .replaceAll('%20', ' ')
    .trim();
}
