import {
  closeSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
  unlinkSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { otherForms, swapCase } from '../text/shape.ts';
import { sizeOf } from '../text/units.ts';
import { hasCode, Problem, unless } from './errors.ts';

const ABSENT = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'];
const TEXT_LIMIT = 16 * 2 ** 20;

export function statOf(path: string): Stats | undefined {
  return unless(ABSENT, () => statSync(path, { throwIfNoEntry: false }));
}

/** Like `statOf`, but of a link itself. */
export function lstatOf(path: string | Buffer): Stats | undefined {
  return unless(ABSENT, () => lstatSync(path, { throwIfNoEntry: false }));
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

/** For hot paths, where `rmSync` is slow. */
export function removeFile(path: string): void {
  if (lstatOf(path)) unless(['ENOENT'], () => unlinkSync(path));
}

export function listFolder(path: string): string[] {
  return unless(ABSENT, () => readdirSync(path)) ?? [];
}

/** Changes whenever the file is written or replaced. A new hard link leaves it as it is. */
export function versionOf(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.ino}-${stats.size}-${stats.mtimeMs}` : 'none';
}

/** The path with every link resolved, as far as it exists. */
export function realPath(path: string): string {
  return (
    unless([...ABSENT, 'EACCES'], () => realpathSync.native(path)) ?? join(realPath(dirname(path)), basename(path))
  );
}

/** A file that a program wrote. Undefined when there is none. */
export function readStored(path: string): string | undefined {
  return unless(['ENOENT', 'ENOTDIR'], () => readFileSync(path, 'utf8'));
}

/** Empty when the file is shorter than that, or missing. */
export function readFrom(path: string, start: number): Buffer {
  const file = unless(['ENOENT', 'ENOTDIR'], () => openSync(path, 'r'));
  if (file === undefined) return Buffer.alloc(0);
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - start));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}

/** A file that a person wrote, less any BOM and with LF line ends. Undefined when there is none. */
export function readText(path: string, limit = TEXT_LIMIT): string | undefined {
  return readTextAsSaved(path, limit)
    ?.replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
}

/** For a file that will be written back: its BOM and line ends are kept. */
export function readTextAsSaved(path: string, limit = TEXT_LIMIT): string | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Problem(`${path} is not a file.`);
  if (stats.size > limit) throw new Problem(`${path} is over the limit of ${sizeOf(limit)}.`);
  const notUtf8 = `${path} is not UTF-8 text. Save it with the encoding UTF-8.`;
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
    if (text.includes('\0')) throw new Problem(notUtf8);
    return text;
  } catch (error) {
    throw hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA') ? new Problem(notUtf8) : error;
  }
}

export function isSameFile(path: string, other: string): boolean {
  const [a, b] = [path, other].map((each) => unless(['EACCES'], () => lstatOf(each)));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/** The path as its folders list it. A disk may answer to a name in another case, or with its accents in another form. */
export function spelledAsOnDisk(path: string): string {
  const [folder, name] = [dirname(path), basename(path)];
  if (folder === path) return path;
  const others = [swapCase(name), ...otherForms(name)].filter((other) => other !== name);
  const isLenient = lstatOf(path) && others.some((other) => lstatOf(join(folder, other)));
  const names = isLenient ? listFolder(folder) : [name];
  const folded = (text: string) => text.normalize('NFC').toLowerCase();
  const listed = names.includes(name) ? name : (names.find((each) => folded(each) === folded(name)) ?? name);
  return join(spelledAsOnDisk(folder), listed);
}

/** A path below `dir` without the links on the way: `figures`, where `paper/figures` is a link to it. */
export function realName(dir: string, path: string): string {
  return relative(dir, realPath(join(dir, path)));
}
