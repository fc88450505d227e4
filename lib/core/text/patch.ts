// The format of apply_patch: a section for each file, with hunks that have no line numbers.
import type { FileEdit, Hunk } from './edits.ts';

const HEADER = /^\s*\*\*\* (Add|Update|Delete) File: (.*\S)/;
const MOVE = /^\s*\*\*\* Move to: (.*\S)/;

/** From strict to lenient, as a patch's lines are looked for. */
const LIKENESSES = [
  (line: string) => line.replace(/\r$/, ''),
  (line: string) => line.trim(),
  (line: string) =>
    line
      .trim()
      .replace(/[\u2010-\u2015\u2212]/g, '-')
      .replace(/[‘-‛]/g, "'")
      .replace(/[“-‟]/g, '"')
      .replace(/\s/g, ' '),
];

/** What the patch would do, with its paths as `locate` gives them. A malformed one yields what it seems to mean. */
export function readPatch(patch: string, locate: (path: string) => string = String): FileEdit[] {
  const sections: { verb: string; path: string; lines: string[] }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const last = sections.at(-1);
    // Among hunks, a line that starts with a space is the file's own.
    const header = last?.verb === 'Update' && line.startsWith(' ') ? null : HEADER.exec(line);
    if (header) sections.push({ verb: header[1] ?? '', path: locate(header[2] ?? ''), lines: [] });
    else last?.lines.push(line);
  }
  return sections.map(({ verb, path, lines }): FileEdit => {
    if (verb === 'Delete') return { kind: 'delete', path };
    if (verb === 'Add') return { kind: 'write', path, content: textOf(lines) };
    const [target, hunks] = [MOVE.exec(lines[0] ?? '')?.[1], hunksIn(lines)];
    const isMoved = target !== undefined && locate(target) !== path;
    return isMoved ? { kind: 'patch', path: locate(target), hunks, from: path } : { kind: 'patch', path, hunks };
  });
}

export function addedBy(hunks: Hunk[]): string {
  return textOf(hunks.flatMap(({ lines }) => lines));
}

/** Undefined when a hunk does not fit. */
export function applyHunks(text: string, hunks: Hunk[]): string | undefined {
  return replaceStretches(text, hunks, '-', '+');
}

/** The text from which the hunks made this one. Undefined when a hunk does not fit. */
export function revertHunks(text: string, hunks: Hunk[]): string | undefined {
  const isOnlyAdded = ({ lines }: Hunk) => lines.every((line) => line.startsWith('+'));
  const isOnlyRemoved = ({ lines }: Hunk) => lines.every((line) => line.startsWith('-'));
  // Without context, added lines went to the end, and nothing shows where removed ones were.
  if (hunks.some(isOnlyRemoved)) return undefined;
  return replaceStretches(
    text,
    hunks.map((hunk) => (isOnlyAdded(hunk) ? { lines: hunk.lines, isLast: true } : hunk)),
    '+',
    '-',
  );
}

function textOf(lines: string[]): string {
  return lines.flatMap((line) => (line.startsWith('+') ? `${line.slice(1)}\n` : [])).join('');
}

function hunksIn(lines: string[]): Hunk[] {
  let hunk: Hunk = { lines: [] };
  const hunks = [hunk];
  for (const line of lines) {
    if (line.startsWith('*** End Patch')) break;
    if (line.startsWith('@@')) hunks.push((hunk = { below: line.slice(3) || undefined, lines: [] }));
    else if (line.startsWith('*** End of File')) hunk.isLast = true;
    else if (!line.startsWith('***')) hunk.lines.push(line || ' ');
  }
  // A blank line may only part one hunk from the next.
  for (const each of hunks) while (each.lines.at(-1) === ' ') each.lines.pop();
  return hunks.filter((each) => each.lines.length > 0);
}

function replaceStretches(text: string, hunks: Hunk[], gone: string, added: string): string | undefined {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  const ending = lines[0]?.endsWith('\r') ? '\r' : '';
  const parts: string[][] = [];
  let done = 0;
  for (const { below, isLast, lines: changes } of hunks) {
    const without = (mark: string) => changes.flatMap((line) => (line.startsWith(mark) ? [] : line.slice(1)));
    const old = without(added);
    const from = below === undefined ? done : Math.max(done, find(lines, [below], done) + 1);
    const at =
      old.length === 0 ? lines.length : find(lines, old, isLast ? Math.max(from, lines.length - old.length) : from);
    if (at < 0) return undefined;
    parts.push(
      lines.slice(done, at),
      without(gone).map((line) => line + ending),
    );
    done = at + old.length;
  }
  return [...parts, lines.slice(done)]
    .flat()
    .map((line) => `${line}\n`)
    .join('');
}

function find(lines: string[], wanted: string[], from: number): number {
  for (const likeness of LIKENESSES) {
    const plain = wanted.map(likeness);
    for (let at = from; at + plain.length <= lines.length; at++)
      if (plain.every((line, offset) => line === likeness(lines[at + offset] ?? ''))) return at;
  }
  return -1;
}
