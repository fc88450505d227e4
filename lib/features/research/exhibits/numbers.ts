// Estimates that are typed into a paper, where no rebuild can bring them up to date.
import { extensionOf } from '../scripts/paths.ts';
import { countBelow } from '../sorted.ts';

const DECIMAL = /(?<![\w.,:/=^_])(?:\d{1,3}(?:,\d{3})+|\d*)\.\d+(?![\w/]|\.\d)/g;
const ANY_NUMBER = /(?:\d{1,3}(?:,\d{3})+(?=\.)|\d*)\.?\d+(?:e[+-]?\d+)?/gi;
const TABLES = /\\begin\{(tabular\w*\*?|longtable|\w*tblr)\}[^]*?\\end\{\1\}|(?:^[ \t]*\|.*\n?){3,}/gm;
/** Where numbers are layout, addresses, code or references. */
const NOT_PROSE = new RegExp(
  [
    /^[^]*?\\begin\{document\}/,
    /\\begin\{(tikzpicture|thebibliography)\}[^]*?\\end\{\1\}/,
    /```[^]*?```|^---\n[^]*?\n---|<(?:style|script)\b[^]*?<\/(?:style|script)>|<[a-z][^<>\n]*>/,
    /\\(?:[hv]space|\w*box|\w*stretch|set\w+|linespread|fontsize|include\w+|label|\w*ref|cite\w*|url|definecolor)\*?(?:\[[^\]\n]*\]|\{[^{}\n]*\})+/,
    /\\renewcommand\S+|https?:\S+|[\d.]+\s*\\\w*(?:width|height|skip)\b/,
    /\b(?:sections?|secs?|chapters?|tables?|figures?|figs?|equations?|eqs?|appendix|theorem|lemma|proposition|version|python|stata)\.?[ ~]+\(?[\d.]+/,
    /(?:[<>≤]|\\leq?|\\textless|alpha\s*=)[\s$\\,{}]*0?\.(?:10?|05|0+1)(?!\d)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

export interface Estimate {
  line: number;
  value: string;
}

export function holdsNumbers(table: string): boolean {
  return /&[\s$([{-]*\.?\d[\d.,]*[^&a-z]{0,12}(?:&|\\\\|\\sym|$)/im.test(prose(table)) || !table.includes('&');
}

/** The rows of each table that has a standard error, stars, or several numbers to two decimals. */
export function typedTables(text: string): string[][] {
  return (text.match(TABLES) ?? []).flatMap((table) => {
    const rows = prose(table).split(/\\\\|\n/);
    const precise = rows.flatMap((row) => row.match(DECIMAL) ?? []).filter((value) => /\.\d\d/.test(value));
    const isEstimated = precise.length >= 4 || (precise.length >= 2 && /\(\d*\.\d+\)|\d[$^{]*\*/.test(table));
    return isEstimated ? [rows.flatMap((row) => row.match(DECIMAL)?.join(' ') ?? [])] : [];
  });
}

export function estimatesIn(text: string): Estimate[] {
  return prose(text)
    .split('\n')
    .flatMap((line, index) => (line.match(DECIMAL) ?? []).map((value) => ({ line: index + 1, value })));
}

export function mayHoldResults(path: string): boolean {
  return ['tex', 'csv', 'tsv', 'txt', 'log', 'smcl', 'rout', 'md', 'html', 'json'].includes(extensionOf(path));
}

/** Tells whether any of the texts has a number that rounds to the one given, also as a percentage. */
export function numbersHeldBy(texts: string[]): (value: string) => boolean {
  const distinct = new Set(texts.flatMap((text) => [...new Set(text.match(ANY_NUMBER))]));
  const held = Float64Array.from([...distinct].flatMap(readings)).sort();
  const hasNear = (value: number, margin: number) =>
    (held[countBelow(held, value - margin)] ?? Infinity) <= value + margin;
  return (given) => {
    const [value, margin] = [Number(given.replaceAll(',', '')), 0.5000001 / 10 ** (given.split('.')[1]?.length ?? 0)];
    return hasNear(value, margin) || hasNear(value / 100, margin / 100);
  };
}

/** A comma may part thousands, or the columns of a CSV file. */
function readings(number: string): number[] {
  return (number.includes(',') ? [number.replaceAll(',', ''), ...number.split(',')] : [number]).map(Number);
}

/** Lines keep their numbers. */
function prose(text: string): string {
  return text.replace(NOT_PROSE, (match) => match.replace(/[^\n]+/g, ' '));
}
