// A task file without any list, in which each line is one task.
import { isAction } from './actions.ts';
import type { Heading } from './outline.ts';
import { markOf, stateOfTitle } from './states.ts';

const SHORT_LINE = 60;

export function hasTaskPerLine(headings: Heading[]): boolean {
  if (headings.some(({ role }) => role === 'task' || role === 'likely task')) return false;
  const lines = headings.flatMap((heading) => heading.lines);
  const jotted = lines.filter((line) => isAction(line) || isJotting(line));
  // One line under each heading describes that heading.
  const sections = headings.filter((heading) => heading.depth > 1 && heading.lines.length > 0);
  return jotted.length * 3 > lines.length * 2 && lines.length >= sections.length * 2;
}

/** Prose has full stops, and where it is wrapped, long lines that start in lower case. */
function isJotting(line: string): boolean {
  return !/[.。]\s*$/.test(line) && (line.length < SHORT_LINE || /^\p{Lu}[^.]*$/u.test(line));
}

export function isOpenLine(line: string): boolean {
  const isLabel = /[:：]\W*$|^\s*</.test(line) || stateOfTitle(line) !== undefined;
  return /\p{L}/u.test(line) && !isLabel && markOf(line, new Map())?.state !== 'closed';
}
