import { UNKNOWN } from '../../../core/shell/types.ts';

export const FIGURE_TYPES = ['pdf', 'png', 'svg', 'eps', 'jpg', 'jpeg', 'tif', 'tiff', 'gif', 'pgf', 'tikz', 'emf'];
export const TABLE_TYPES = ['tex', 'html', 'md', 'txt', 'csv', 'xls', 'xlsx', 'rtf', 'doc', 'docx'];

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
  return /^\.?$/.test(stemOf(pattern).replaceAll(UNKNOWN, ''));
}

export function isFigure(path: string): boolean {
  return FIGURE_TYPES.includes(extensionOf(path));
}

export function inExhibitFolder(path: string): boolean {
  return EXHIBIT_FOLDER.test(path);
}

export function hasWildcard(pattern: string): boolean {
  return WILDCARD.test(pattern);
}

/** Whether the file name that a script gives could be that of `path`. */
export function sameName(pattern: string, path: string): boolean {
  return fits(nameOf(pattern), nameOf(path));
}

/**
 * Whether a path as a script gives it could be `path` in the project. The script's working directory is not known, and
 * an absolute path is often another machine's, so they are compared from the end for as long as both are known.
 */
export function couldBe(pattern: string, path: string): boolean {
  if (!sameName(pattern, path)) return false;
  const [given, real] = [foldersOf(pattern), foldersOf(path)];
  const isAbsolute = /^([/~]|[a-z]:)/i.test(pattern) || pattern.startsWith(UNKNOWN);
  for (const [index, folder] of given.entries()) {
    if (folder === '..' || folder.includes(UNKNOWN)) return true;
    const actual = real[index];
    if (actual === undefined) return isAbsolute && index > 0;
    if (!fits(folder, actual)) return false;
  }
  return true;
}

function foldersOf(path: string): string[] {
  const folders = path.split('/').slice(0, -1);
  return folders.filter((folder) => folder && folder !== '.').reverse();
}

function fits(pattern: string, name: string): boolean {
  if (!hasWildcard(pattern)) return pattern === name;
  const [first = '', ...rest] = pattern.split(WILDCARD);
  const last = rest.pop() ?? '';
  const middle = name.slice(first.length, name.length - last.length);
  return name.startsWith(first) && name.endsWith(last) && rest.every((part) => middle.includes(part));
}
