import type { Language } from './language.ts';
import { EXTENSIONS, LANGUAGES } from './languages.ts';
import { extensionOf, nameOf } from './paths.ts';

/** No call that names a file is longer. */
const LONGEST_EXPRESSION = 4000;
const CHUNK = /^[ \t]*```+ *\{(r|python|julia)\b.*\n([^]*?)^[ \t]*```/gim;

/** Code without its comments. `bare` is the same with strings blanked too, so that offsets agree. */
export interface Code {
  text: string;
  bare: string;
  /** At each opening bracket, how far on its closing one is, or the end of the script. Elsewhere 0. */
  spans: Uint32Array;
}

export interface Source extends Code {
  language: Language;
  comments: string;
  strings: { at: number; value: string }[];
}

export function languageOf(path: string): Language | undefined {
  const name = nameOf(path).toLowerCase();
  return EXTENSIONS.get(extensionOf(path)) ?? (/(file|\.yaml)$|^scons/.test(name) ? EXTENSIONS.get(name) : undefined);
}

/** The code in a script, or in the chunks of a notebook. */
export function sourceOfFile(path: string, content: string, language: Language): Source {
  const extension = extensionOf(path);
  if (extension === 'ipynb') return sourceOf(codeCells(content), language);
  if (extension !== 'rmd' && extension !== 'qmd') return sourceOf(content, language);
  const chunks = [...withPlainLines(content).matchAll(CHUNK)];
  const name = (chunks[0]?.[1]?.toLowerCase() ?? 'r') as keyof typeof LANGUAGES;
  return sourceOf(chunks.map(([, , code]) => code).join('\n'), LANGUAGES[name]);
}

export function sourceOf(content: string, language: Language): Source {
  let comments = '';
  const uncommented = withPlainLines(content).replace(language.tokens, (token, comment?: string) => {
    if (comment !== undefined) comments += `${token}\n`;
    return comment === undefined ? token : ' ';
  });
  const text = language.unfold?.(uncommented) ?? uncommented;
  const strings: Source['strings'] = [];
  const bare = text.replace(language.tokens, (token, _comment, string: string | undefined, at: number) => {
    if (string === undefined) return token;
    strings.push({ at, value: token.slice(1, -1) });
    return `"${' '.repeat(token.length - 2)}"`;
  });
  return { language, text, bare, spans: netSpans(bare), comments, strings };
}

export function slice({ text, bare, spans }: Code, start: number, end?: number): Code {
  return { text: text.slice(start, end), bare: bare.slice(start, end), spans: spans.subarray(start, end) };
}

export function trim(code: Code): Code {
  return slice(code, code.bare.length - code.bare.trimStart().length, code.bare.trimEnd().length);
}

/** Cuts at each separator outside brackets, up to the first bracket that closes something outside the code. */
export function split(whole: Code, separators: string, most = Infinity): Code[] {
  const code = slice(whole, 0, LONGEST_EXPRESSION);
  const parts: Code[] = [];
  let [start, end] = [0, 0];
  for (; end < code.bare.length; end += 1 + (code.spans[end] ?? 0)) {
    const character = code.bare.charAt(end);
    if (')]}'.includes(character)) break;
    if (!separators.includes(character)) continue;
    if (parts.length + 1 === most) break;
    parts.push(slice(code, start, end));
    start = end + 1;
  }
  return [...parts, slice(code, start, end)].map(trim);
}

/** Where each match of a site ends, leaving out those in strings. */
export function sitesOf({ text, bare }: Code, site: RegExp | undefined): { start: number; end: number }[] {
  const matches = site ? [...text.matchAll(site)] : [];
  return matches
    .filter(({ index }) => bare[index] === text[index])
    .map((match) => ({ start: match.index, end: match.index + match[0].length }));
}

/** Brackets are paired once, so that no call costs a scan of the calls inside it. */
function netSpans(bare: string): Uint32Array {
  const spans = new Uint32Array(bare.length);
  const open: number[] = [];
  for (const { 0: bracket, index } of bare.matchAll(/[()[\]{}]/g)) {
    if ('([{'.includes(bracket)) open.push(index);
    else {
      const start = open.pop();
      if (start !== undefined) spans[start] = index - start;
    }
  }
  for (const start of open) spans[start] = bare.length - start;
  return spans;
}

function withPlainLines(content: string): string {
  return content.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

function codeCells(content: string): string {
  try {
    const { cells } = JSON.parse(content) as { cells: { cell_type: string; source: string | string[] }[] };
    return cells.flatMap((cell) => (cell.cell_type === 'code' ? [[cell.source].flat().join('')] : [])).join('\n');
  } catch {
    // One cell, as NotebookEdit gives it.
    return content;
  }
}
