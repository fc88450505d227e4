import { stripVTControlCharacters } from 'node:util';
import { Lexer, type MarkedToken, type Tokens } from 'marked';
import { withoutFrontMatter } from './front-matter.ts';
import { MEGABYTE } from './units.ts';

/** A larger file would hold up the event loop while it is parsed. */
export const MARKDOWN_LIMIT = 2 * MEGABYTE;

/** A heading and what stands between it and the next one. What comes before the first heading has depth 0. */
export interface Part {
  title: string;
  depth: number;
  /** As written, with the heading. */
  text: string;
  /** The heading first. */
  blocks: MarkedToken[];
}

/** Pasted text has colour codes and odd spaces, beside which Markdown sees no bullet or heading. */
export function withoutPastedDamage(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[\u200B\uFEFF]/g, '')
    .replace(/[\u00A0\u2007\u202F]/g, ' ');
}

export function partsOf(markdown: string): Part[] {
  let part: Part = { title: '', depth: 0, text: '', blocks: [] };
  const parts = [part];
  const source = withoutFrontMatter(withoutPastedDamage(markdown));
  for (const block of new Lexer().blockTokens(source) as MarkedToken[]) {
    if (block.type === 'heading') {
      part = { title: withoutEmphasis(block.text), depth: block.depth, text: '', blocks: [] };
      parts.push(part);
    }
    part.blocks.push(block);
    if (block.type !== 'html' || !block.raw.trimStart().startsWith('<!--')) part.text += block.raw;
  }
  return parts;
}

/** The parts under the heading at `index`, at any depth. */
export function partsBelow(parts: Part[], index: number): Part[] {
  const depth = parts[index]?.depth ?? 0;
  let end = index + 1;
  while ((parts[end]?.depth ?? 0) > depth) end++;
  return parts.slice(index + 1, end);
}

/** The heading at `index` with everything under it. */
export function sectionAt(parts: Part[], index: number): string {
  return [parts[index], ...partsBelow(parts, index)]
    .map((part) => part?.text)
    .join('')
    .trim();
}

/** The heading's text as a reader sees it, without the markup of code, links and images. */
export function renderedTitle({ blocks: [heading] }: Part): string {
  const textOf = (token: MarkedToken): string => {
    if (token.type === 'image' || token.type === 'html') return '';
    if ('tokens' in token && token.tokens) return (token.tokens as MarkedToken[]).map(textOf).join('');
    return token.type === 'text' ? token.text.replace(/&#?\w+;/g, '') : 'text' in token ? token.text : '';
  };
  return heading?.type === 'heading' ? (Lexer.lexInline(heading.text) as MarkedToken[]).map(textOf).join('') : '';
}

export function itemsWithin(item: Tokens.ListItem): Tokens.ListItem[] {
  return (item.tokens as MarkedToken[]).flatMap((token) => (token.type === 'list' ? token.items : []));
}

export function withoutEmphasis(text: string): string {
  return text.replace(/[*`]|\b_+|_+\b/g, '').trim();
}
