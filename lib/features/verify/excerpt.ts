import { stripVTControlCharacters } from 'node:util';
import { clip, printable } from '../../core/text/shape.ts';

export interface Excerpt {
  text: string;
  /** The line that names each failure, in order. Empty when the output is of no known form. */
  headlines: string[];
}

const TEST_FAILURES = [
  /^ FAIL {2}\S/, // vitest
  /^ {2}● (?!Console)/, // jest
  /^_+ [^_].* _+$/, // pytest
  /^(?:FAIL|ERROR): \w+ \(/, // unittest
  /^---- .+ stdout ----$/, // cargo test
  /^\s*--- FAIL: |^panic: /, // go test
  /^\s*not ok \d(?!.*# TODO)|^✖ (?!\d+ problem|failing tests)/, // node --test, TAP
];
const DIAGNOSTICS = [
  /\berror TS\d+:/, // tsc
  /^error(?:\[\w+\])?: /, // rustc
  /^\S+\.\w+:\d+:(?:\d+:)? (?!warning|note|\w*Warning)/, // go, gcc, mypy
  /^\s+\d+:\d+\s+error\s/, // eslint
];
const LOOSE_SIGNS = [/^\W*(?:\w*Error|ERROR|FAIL(?:ED)?|fatal)\b/];
const NOISE = /^npm (?:notice|warn)|\(node:[\w/]+:\d+:\d+\)$|^\s*$/;
const LONGEST_LINE = 240;

/** The output from its first failure on, or else its end, within `limit` characters. */
export function excerptOf(output: string, limit: number): Excerpt {
  const lines = stripVTControlCharacters(output)
    .split(/\r?\n/)
    // A progress bar redraws its line.
    .map((line) => line.slice(line.lastIndexOf('\r') + 1).slice(0, 4 * LONGEST_LINE))
    .filter((line) => !NOISE.test(line));
  // A passing test may print "Error:", so the surest signs are looked for first.
  for (const signs of [TEST_FAILURES, DIAGNOSTICS, LOOSE_SIGNS]) {
    const isHeadline = (line: string) => signs.some((sign) => sign.test(line));
    const first = lines.findIndex(isHeadline);
    if (first < 0) continue;
    const shown = signs === LOOSE_SIGNS ? lines.slice(Math.max(0, first - 6)) : fromFailure(lines, first);
    return { text: leading(tidy(shown.slice(0, 100)), limit).join('\n'), headlines: lines.filter(isHeadline) };
  }
  return {
    text: leading(tidy(lines.slice(-100)).reverse(), limit)
      .reverse()
      .join('\n'),
    headlines: [],
  };
}

function fromFailure(lines: string[], first: number): string[] {
  const [headline = '', ...after] = lines.slice(first);
  // go test -v prints what a test said before the line that says it failed.
  const goTest = /--- FAIL: (\S+)/.exec(headline)?.[1];
  const run = goTest ? lines.lastIndexOf(`=== RUN   ${goTest}`, first) : -1;
  if (run >= 0) return [headline, ...lines.slice(Math.max(run + 1, first - 15), first), ...after];
  // pytest prints the test's whole source before the error.
  const error = headline.startsWith('_') ? after.findIndex((line) => line.startsWith('E  ')) : -1;
  if (error > 12) return [headline, '…', ...after.slice(error - 8)];
  // eslint names the file on the line above.
  return lines.slice(/^\s+\d+:\d+\s/.test(headline) ? Math.max(0, first - 1) : first);
}

function tidy(lines: string[]): string[] {
  return printable(lines.join('\n'))
    .split('\n')
    .map((line) => clip(line.replace(/([-=_⎯!])\1{4,}/g, '$1$1$1$1').trimEnd(), LONGEST_LINE));
}

function leading(lines: string[], limit: number): string[] {
  let length = -1;
  return lines.filter((line) => (length += line.length + 1) <= limit);
}
