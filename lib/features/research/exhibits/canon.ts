import { join, posix } from 'node:path';
import { Lexer, type MarkedToken, type Token } from 'marked';
import { isFile, readText } from '../../../core/system/files.ts';
import { withoutFrontMatter } from '../../../core/text/front-matter.ts';
import { MARKDOWN_LIMIT } from '../../../core/text/markdown.ts';
import { couldBe, FIGURE_TYPES, hasWildcard, inExhibitFolder, isFigure, TABLE_TYPES } from '../scripts/paths.ts';
import { isDeck, type Decks } from './decks.ts';

const TYPES = [...FIGURE_TYPES, ...TABLE_TYPES].join('|');
const WORD = `[^\\s()[\\]{}"'“‘«,;=|]`;
const PATH = new RegExp(`(?<!${WORD})${WORD}+\\.(?:${TYPES})(?![\\w/]|\\.\\w)`, 'gi');
const MOST_SPACES = 4;

/** The exhibits that the list names, in prose, lists, tables, links or code. Undefined when there is no list. */
export function readCanon(dir: string, canon: string, files: string[], decks: Decks): string[] | undefined {
  const text = readText(join(dir, canon), MARKDOWN_LIMIT);
  if (text === undefined) return undefined;
  const tidy = (given: string) => posix.normalize(given.replaceAll('\\', '/').replace(`${dir}/`, ''));
  const locate = (given: string): string[] => {
    const direct = [posix.join(posix.dirname(canon), given), given].find((path) => isFile(join(dir, path)));
    const fitting = direct ? [direct] : files.filter((file) => couldBe(given, file));
    return hasWildcard(given) ? fitting : [fitting.find(inExhibitFolder) ?? fitting.slice(0, 1)].flat();
  };
  const listed = linesOf(new Lexer().lex(withoutFrontMatter(text))).flatMap((line) =>
    [...line.matchAll(PATH)].flatMap(({ 0: word, index }) => {
      if (word.includes('://')) return [];
      const found = readings(line.slice(0, index), word).map((reading) => locate(tidy(reading)));
      return found.find((paths) => paths.length > 0) ?? [tidy(word)];
    }),
  );
  // The list also says which data an exhibit is made from, and which paper it is in.
  const isContext = (path: string) =>
    /^data\//i.test(path) ||
    (path.endsWith('.pdf') && files.some((file) => isDeck(file) && file.replace(/\.\w+$/, '.pdf') === path)) ||
    (/\.(tex|md|html)$/i.test(path) && decks.isDocument(path));
  return [...new Set(listed)].filter(
    (path) => inExhibitFolder(path) || (isFigure(path) && !path.endsWith('.pdf')) || !isContext(path),
  );
}

/** A name may have spaces in it, so the words before it may be part of it. */
function readings(before: string, word: string): string[] {
  const words = before.slice(-200).split(' ').slice(0, -1).slice(-MOST_SPACES);
  return [word, ...words.map((_, index) => [...words.slice(-index - 1), word].join(' '))];
}

/** The text of each paragraph, cell, link and code span. Comments and what is struck out are left out. */
function linesOf(tokens: Token[]): string[] {
  return (tokens as MarkedToken[]).flatMap((token): string[] => {
    if (token.type === 'list') return token.items.flatMap((item) => linesOf(item.tokens));
    if (token.type === 'table') return [token.header, ...token.rows].flat().map((cell) => inline(cell.tokens));
    if (token.type === 'blockquote') return linesOf(token.tokens);
    if (token.type === 'code' || token.type === 'html') return [token.text.replace(/<!--[^]*?-->|[<>]/g, ' ')];
    return 'tokens' in token && token.tokens ? [inline(token.tokens)] : [];
  });
}

function inline(tokens: Token[]): string {
  const parts = (tokens as MarkedToken[]).map((token): string => {
    if (token.type === 'link' || token.type === 'image') return ` ${token.href.replaceAll('%20', ' ')} `;
    if (token.type === 'codespan') return ` ${token.text} `;
    if (token.type === 'text' || token.type === 'escape') return token.text;
    return token.type === 'strong' || token.type === 'em' ? inline(token.tokens) : ' ';
  });
  return parts.join('');
}
