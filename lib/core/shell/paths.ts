import { resolve } from 'node:path';
import { escapeRegExp } from '../text/shape.ts';
import { UNKNOWN, type Machine } from './types.ts';

const WILD = /[*?[\uE000]/;
/** The kernel takes no longer path, and rules look at each folder above one. */
const LONGEST_PATH = 4096;

export function isPattern(path: string): boolean {
  return WILD.test(path);
}

/** Splits a path before its first part that is not literal: `/a/b/*.c` gives `/a/b` and `*.c`. */
export function splitPattern(path: string): [folder: string, rest: string] {
  const wild = path.search(WILD);
  if (wild < 0) return [path, ''];
  const slash = path.lastIndexOf('/', wild);
  return [slash === 0 ? '/' : path.slice(0, Math.max(slash, 0)), path.slice(slash + 1)];
}

/** As the shell's `cd` does it, without a look at links. */
export function absolute(path: string, cwd: string): string {
  const whole = under(cwd, path);
  return whole.startsWith(UNKNOWN) ? whole : resolve(whole);
}

/** As the kernel does it: `..` counts from where a link leads. A link at the end is followed only on request. */
export function physical(path: string, cwd: string, machine: Machine, followLast: boolean): string {
  const whole = under(cwd, path);
  if (whole.startsWith(UNKNOWN)) return whole;
  let [folder, rest] = splitPattern(whole);
  if (!rest && !followLast) {
    const slash = whole.lastIndexOf('/');
    [folder, rest] = [whole.slice(0, slash) || '/', whole.slice(slash + 1)];
  }
  const real = machine.realPath(folder);
  return isPattern(rest) ? resolve(machine.spelling(real), rest) : machine.spelling(resolve(real, rest));
}

/** Tests text against a shell pattern in which `*` matches anything. */
export function matchesWildcard(text: string, pattern: string): boolean {
  if (!isPattern(pattern) || text === pattern) return text === pattern;
  // Going back only to the last star keeps this quadratic at worst, where a regular expression is not.
  const parts = pattern.match(/\[[!^]?[^\]]{1,64}\]|[^]/g) ?? [];
  let [part, at, star, resume] = [0, 0, -1, 0];
  while (at < text.length) {
    const wanted = parts[part];
    if (wanted === '*' || wanted === UNKNOWN) [star, resume] = [++part, at];
    else if (wanted !== undefined && matchesCharacter(text.charAt(at), wanted)) [part, at] = [part + 1, at + 1];
    else if (star < 0) return false;
    else [part, at] = [star, ++resume];
  }
  return parts.slice(part).every((wanted) => wanted === '*' || wanted === UNKNOWN);
}

/** Whether a pattern may name `path`, or with `orAbove`, a folder that holds it. `**` stands for any folders. */
export function mayName(pattern: string, path: string, orAbove = false): boolean {
  const names = path.split('/');
  let reached = [0];
  for (const part of pattern.replace(/\/$/, '').split('/')) {
    const first = reached[0] ?? Infinity;
    reached =
      part === '**'
        ? [...names.keys(), names.length].filter((at) => at >= first)
        : reached.filter((at) => at < names.length && matchesName(names[at] ?? '', part, pattern)).map((at) => at + 1);
  }
  return orAbove ? reached.length > 0 : reached.includes(names.length);
}

// The shell's `*` leaves out hidden names. Those of `find`, which come with `**`, do not.
function matchesName(name: string, part: string, pattern: string): boolean {
  const hidden = name.startsWith('.') && /^[*?]/.test(part) && !pattern.includes('**');
  return !hidden && matchesWildcard(name, part);
}

function matchesCharacter(character: string, wanted: string): boolean {
  if (wanted.length === 1) return wanted === '?' || wanted === character;
  const [, negated, set = ''] = /^\[([!^]?)([^]*)\]$/.exec(wanted) ?? [];
  const ranges = set.match(/[^]-[^]|[^]/g) ?? [];
  return ranges.some((range) => character >= range.charAt(0) && character <= range.slice(-1)) !== Boolean(negated);
}

/** A shell pattern as the source of a regular expression, for `${name%pattern}` and its kin. */
export function patternSource(pattern: string, greedy: boolean): string {
  return escapeRegExp(pattern)
    .replace(/(\\\*)+/g, greedy ? '.*' : '.*?')
    .replaceAll('\\?', '.');
}

function under(cwd: string, path: string): string {
  const whole = path.startsWith('/') || path.startsWith(UNKNOWN) ? path : `${cwd}/${path}`;
  return whole.length > LONGEST_PATH ? whole.slice(0, LONGEST_PATH) + UNKNOWN : whole;
}
