import { isKnown, UNKNOWN } from '../../../core/shell/types.ts';

export const FIGURE_TYPES = ['pdf', 'png', 'svg', 'eps', 'jpg', 'jpeg', 'tif', 'tiff', 'gif', 'pgf', 'tikz', 'emf'];
export const TABLE_TYPES = ['tex', 'html', 'md', 'txt', 'csv', 'xls', 'xlsx', 'rtf', 'doc', 'docx'];

const DATA = /\.(csv|tsv|dta|rds|rda|rdata|fst|parquet|feather|pkl|pickle|np[yz]|jld2?|h5|mat|sav|ster|xlsx?|gz)$/i;
/** Elsewhere, such files are settings and notes. */
const DATA_BY_FOLDER = /(^|\/)(data|out(puts?)?|results?|derived|te?mp|build|bld)\/.*\.(json|txt)$/i;
const EXHIBIT_FOLDER = /(^|\/)(fig(ure)?s?|tab(le)?s|exhibits|plots|graphs)\//i;
const WILDCARD = new RegExp(`[*${UNKNOWN}]+`);

/** In lower case, and empty when there is none. */
export function extensionOf(path: string): string {
  return /\.([a-z]\w{0,7})$/i.exec(path)?.[1]?.toLowerCase() ?? '';
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function stemOf(path: string): string {
  return nameOf(path).replace(/\.\w+$/, '');
}

/** Nothing is known of the file's name, except perhaps its type. */
export function isNameless(pattern: string): boolean {
  return /^[._-]*$/.test(stemOf(pattern).replaceAll(UNKNOWN, ''));
}

/** For a pattern that fits `path`: it has the whole name, though perhaps after a folder that is not known. */
export function givesName(pattern: string, path: string): boolean {
  return isKnown(nameOf(pattern)) || nameOf(pattern) === UNKNOWN + nameOf(path);
}

/** On any machine. */
export function isAbsolute(path: string): boolean {
  return /^([/~]|[a-z]:)/i.test(path);
}

export function isFigure(path: string): boolean {
  return FIGURE_TYPES.includes(extensionOf(path));
}

export function isData(path: string): boolean {
  return DATA.test(path) || DATA_BY_FOLDER.test(path);
}

/** By its type, it could be an exhibit, data, or a document that includes them. */
export function mayBeOutput(path: string): boolean {
  return isData(path) || [...FIGURE_TYPES, ...TABLE_TYPES, 'qmd', 'rmd'].includes(extensionOf(path));
}

export function inExhibitFolder(path: string): boolean {
  return EXHIBIT_FOLDER.test(path);
}

export function hasWildcard(pattern: string): boolean {
  return WILDCARD.test(pattern);
}

/**
 * Whether a path as a script gives it could be `path` in the project. The script's working directory is not known, and
 * an absolute path is often another machine's, so they are compared from the end for as long as both are known.
 */
export function couldBe(pattern: string, path: string): boolean {
  if (!matcherFor(nameOf(pattern))(nameOf(path))) return false;
  const [given, real] = [foldersOf(pattern), foldersOf(path)];
  const startsAbove = isAbsolute(pattern) || pattern.startsWith(UNKNOWN);
  for (const [index, folder] of given.entries()) {
    if (folder === '..' || folder.includes(UNKNOWN)) return true;
    const actual = real[index];
    if (actual === undefined) return startsAbove && index > 0;
    if (!matcherFor(folder)(actual)) return false;
  }
  return true;
}

function foldersOf(path: string): string[] {
  const folders = path.split('/').slice(0, -1);
  return folders.filter((folder) => folder && folder !== '.').reverse();
}

/** For the name of one file or folder. */
export function matcherFor(pattern: string): (name: string) => boolean {
  if (!hasWildcard(pattern)) return (name) => name === pattern;
  const [first = '', ...rest] = pattern.split(WILDCARD);
  const last = rest.pop() ?? '';
  return (name) =>
    name.startsWith(first) &&
    name.endsWith(last) &&
    rest.every((part) => name.slice(first.length, name.length - last.length).includes(part));
}
