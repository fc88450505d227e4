import { shortHash } from '../../core/text/hash.ts';
import { fitLines, joinLines, oneLine } from '../../core/text/shape.ts';
import { count } from '../../core/text/units.ts';
import { excerptOf } from './excerpt.ts';

export interface Failure {
  /** One line, for the person and the journal. */
  summary: string;
  /** For whoever is to fix it. */
  explanation: string;
  /** One for each thing that is wrong. They stay the same from run to run, and hold no text. */
  signs: string[];
  timedOut: boolean;
  log?: string;
}

/** Together with the words around them, these keep a block under 2,000 characters. */
const EXCERPT_LIMIT = 1100;
const FINDINGS_LIMIT = 1750;
const MOST_SIGNS = 500;

/** The command and its output come redacted. */
export function commandFailure(
  command: string,
  { failure, timedOut }: { failure: string; timedOut: boolean },
  log: string,
  output: string,
): Failure {
  const { text, headlines } = excerptOf(output, EXCERPT_LIMIT);
  const what = `\`${oneLine(command, 120)}\` ${failure}`;
  const first = timedOut ? undefined : headlines[0]?.replace(/^[\s_-]+|[\s_-]+$/g, '');
  return {
    summary: joinLines([what, first && oneLine(first, 160)], ': '),
    explanation: joinLines([text ? `${what}:` : `${what} and printed nothing.`, text, text && `Full log: ${log}`]),
    signs: signsOf(what, headlines.length > 0 ? headlines : ['']),
    timedOut,
    log,
  };
}

/** The findings come redacted, and get the room in the message that a failed command leaves. */
export function lintFailure(findings: string, beside?: Failure): Failure {
  const room = Math.max(200, FINDINGS_LIMIT - (beside?.explanation.length ?? 0));
  const lines = findings.split('\n');
  const shown = fitLines(findings, room, (left) => `and ${count(left, 'more line')}`);
  return {
    summary: `lint findings remain: ${oneLine(lines[0] ?? '', 160)}`,
    explanation: `Lint findings:\n${shown}`,
    signs: signsOf('lint', lines),
    timedOut: false,
  };
}

/** Line numbers, test numbers and timings shift while the failure stays the same. */
function signsOf(source: string, lines: string[]): string[] {
  const steady = (line: string) => line.replace(/[:(,] ?\d[\d.]*(?:m?s)?|\b[\d.]+ ?m?s\b|^\s*(?:not ok )?\d+/g, '');
  return [...new Set(lines.slice(0, MOST_SIGNS).map((line) => shortHash(`${source}\0${steady(line)}`)))];
}
