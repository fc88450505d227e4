import type { Tokens } from 'marked';
import { itemsWithin, partsBelow, partsOf, sectionAt, withoutEmphasis, type Part } from '../../core/text/markdown.ts';
import { isFullName, isName, isOrganisation } from './names.ts';

export interface Contact {
  /** The name first, then the aliases. */
  names: string[];
  entry: string;
}

/** A bullet or a row, which is a person if its label is a name. */
interface Labelled {
  label: string;
  entry: string;
}

const ALIAS_LINE = /^[-*+ \t]*(?:alias(?:es)?|aka|nicknames?|also known as|(?:full )?name)[ \t]*:(.+)/gim;
/** Up to the first separator that is not in brackets. */
const NAME_AND_NOTES = /^((?:[(（][^)）\n]*[)）]|[^\n(（]){1,120}?)(?::|：|\s[-–|]\s|—)/;
const NAME_COLUMN = /\b(?:name|person|who|nombre|nom)\b|^(?:contact|member)$|姓名|名前|이름|имя/i;

/** Reads a heading with notes below it, a `- Name: notes` bullet, and a row of a table. */
export function parseContacts(markdown: string): Contact[] {
  const parts = partsOf(markdown);
  const contacts: Contact[][] = [];
  // What stands under a person is about that person.
  let inPersonUntil = 0;
  for (const [index, part] of parts.entries()) {
    if (index < inPersonUntil) continue;
    const [label, below, labelled] = [labelOf(part.title) ?? part.title, partsBelow(parts, index), labelledIn(part)];
    const inner = [...labelled.map((one) => one.label), ...childTitles(below)];
    const person = part.title && !isGroup(part, label, inner) ? contactFrom(label, sectionAt(parts, index)) : [];
    if (person.length > 0) inPersonUntil = index + 1 + below.length;
    contacts.push(person.length > 0 ? person : labelled.flatMap((one) => contactFrom(one.label, one.entry)));
  }
  return contacts.flat();
}

function childTitles(below: Part[]): string[] {
  return below.filter(({ depth }) => depth === below[0]?.depth).map(({ title }) => labelOf(title) ?? title);
}

/** The more a heading looks like a person, the more it takes to read what is under it as other people. */
function isGroup({ depth }: Part, label: string, inner: string[]): boolean {
  const names = inner.map(nameIn).filter(isName);
  const fullNames = names.filter(isFullName).length;
  if (isFullName(nameIn(label)) && !isOrganisation(label)) {
    return fullNames * 2 > inner.length && (fullNames > 1 || depth === 1);
  }
  if (depth === 1 || isOrganisation(label)) return names.length > 0 || (depth === 1 && inner.length > 0);
  return fullNames * 2 > inner.length || (names.length > 1 && names.length === inner.length);
}

function labelledIn({ blocks }: Part): Labelled[] {
  return blocks.flatMap((block) =>
    block.type === 'list' ? block.items.flatMap(bulletsOf) : block.type === 'table' ? rowsOf(block) : [],
  );
}

function bulletsOf(item: Tokens.ListItem): Labelled[] {
  const entry = item.text.trim();
  const firstLine = withoutEmphasis(entry.split('\n', 1).join(''));
  const bold = /^\*\*([^*\n]+)\*\*(\s*\([^)\n]*\))?/.exec(entry)?.[0];
  const label = labelOf(firstLine) ?? (bold ? withoutEmphasis(bold) : isFullName(nameIn(firstLine)) ? firstLine : '');
  const people = isName(nameIn(label)) ? [] : itemsWithin(item).flatMap(bulletsOf);
  return [...(label ? [{ label, entry }] : []), ...people.filter((one) => isFullName(nameIn(one.label)))];
}

function rowsOf({ header, rows }: Tokens.Table): Labelled[] {
  const titles = header.map(({ text }) => withoutEmphasis(text));
  const column = titles.findIndex((title) => NAME_COLUMN.test(title));
  const surname = titles.findIndex((title) => /^(?:last name|surname|family name)$/i.test(title));
  return rows.flatMap((row) => {
    const cells = row.map(({ text }) => withoutEmphasis(text));
    const label = [...new Set([Math.max(column, 0), surname])].map((index) => cells[index] ?? '').join(' ');
    const entry = cells.flatMap((cell, index) => (cell ? `${titles[index]}: ${cell}` : [])).join('\n');
    return column >= 0 || isFullName(nameIn(label)) ? [{ label, entry }] : [];
  });
}

function labelOf(line: string): string | undefined {
  return NAME_AND_NOTES.exec(withoutLinks(line))?.[1];
}

function withoutLinks(text: string): string {
  return text.replace(/\[([^\]]*)\]\([^)]*\)|<[^>]*>/g, '$1');
}

/** Without a number or an emoji before it, and what follows in brackets or after a comma. */
function nameIn(label: string): string {
  return withoutLinks(label)
    .replace(/^[^\p{L}]+|\s*[(（,].*/gu, '')
    .trim();
}

function contactFrom(label: string, entry: string): Contact[] {
  const own = nameIn(label).split('/');
  if (!own.some(isName)) return [];
  const inBrackets = /[(（]([^)）]*)/.exec(withoutLinks(label))?.[1] ?? '';
  const onAliasLines = Array.from(withoutEmphasis(entry).matchAll(ALIAS_LINE), (match) => match[1] ?? '');
  const aliases = [inBrackets, ...onAliasLines].flatMap((list) => list.split(/[,;/、，]/));
  const names = [...own, ...aliases].map((one) => one.replace(/^\s*(?:aka|a\.k\.a\.|alias(?:es)?)[: ]/i, '').trim());
  return [{ names: [...new Set(names.filter(isName))], entry }];
}
