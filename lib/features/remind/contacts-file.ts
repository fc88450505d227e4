import type { Tokens } from 'marked';
import { itemsWithin, partsBelow, partsOf, sectionAt, withoutEmphasis, type Part } from '../../core/text/markdown.ts';
import { isFullName, isName, isOrganisation, lacksSurname } from './names.ts';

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
const NAME_AND_NOTES = /^((?:[(（][^)）\n]*[)）]|[^\n(（]){1,120}?)(?::|：|\s[-–|→]\s|—)/;
const NAME_COLUMN = /\b(?:name|person|who|nombre|nom)\b|^(?:contact|member)$|姓名|名前|이름|имя/i;
const KIND_COLUMN = /^(?:tier|category|level|group|team|role|project|topic|status)$/i;

/** Reads a heading with notes below it, a `- Name: notes` bullet, and a row of a table. */
export function parseContacts(markdown: string): Contact[] {
  const parts = partsOf(markdown);
  const labelledByPart = parts.map(labelledIn);
  const recurs = recurring([...parts.map(({ title }) => title), ...labelledByPart.flat().map(({ label }) => label)]);
  const contacts: Contact[][] = [];
  // What stands under a person is about that person.
  let inPersonUntil = 0;
  for (const [index, part] of parts.entries()) {
    if (index < inPersonUntil) continue;
    const [label, below] = [labelOf(part.title) ?? part.title, partsBelow(parts, index)];
    const items = labelledByPart[index] ?? [];
    // Labels that recur are the fields of a form, in whatever language, and so are those beside them.
    const labelled = items.filter((one) => recurs(one.label)).length > 1 ? [] : items;
    const labels = labelled.map((one) => (lacksSurname(nameIn(one.label)) ? '' : one.label));
    const inner = [...labels, ...childTitles(below)];
    const mayBePerson = part.title && !recurs(part.title, 3) && !isGroup(part, label, inner);
    const person = mayBePerson ? contactFrom(label, sectionAt(parts, index)) : [];
    if (person.length > 0) inPersonUntil = index + 1 + below.length;
    contacts.push(person.length > 0 ? person : labelled.flatMap((one) => contactFrom(one.label, one.entry)));
  }
  return contacts.flat();
}

/** Whether a label is used that often. A full name may be, since one person can be in several groups. */
function recurring(labels: string[]): (label: string, times?: number) => boolean {
  const uses = new Map<string, number>();
  for (const name of labels.map(nameIn)) uses.set(name, (uses.get(name) ?? 0) + 1);
  return (label, times = 2) => {
    const name = nameIn(label);
    return (uses.get(name) ?? 0) >= times && !(name.includes(' ') && isFullName(name));
  };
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
  if (titles.length === 2) {
    const card = rows.map((row) => row.map(({ text }) => withoutEmphasis(text)).join(': ')).join('\n');
    const [, name] = /^(?:full )?name: (.+)/im.exec(card) ?? [];
    if (name) return [{ label: name, entry: card }];
  }
  const column = titles.findIndex((title) => NAME_COLUMN.test(title));
  const surname = titles.findIndex((title) => /^(?:last name|surname|family name)$/i.test(title));
  return rows.flatMap((row) => {
    const cells = row.map(({ text }) => withoutEmphasis(text));
    const label = [...new Set([Math.max(column, 0), surname])].map((index) => cells[index] ?? '').join(' ');
    const entry = cells.flatMap((cell, index) => (cell ? `${titles[index]}: ${cell}` : [])).join('\n');
    return column >= 0 || (!KIND_COLUMN.test(titles[0] ?? '') && isFullName(nameIn(label))) ? [{ label, entry }] : [];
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
  const own = nameIn(label).split(/[/&]/);
  // "Jo / Joanna" is one person, and "Mobile / Support" a group.
  if (!own.every(isName)) return [];
  const inBrackets = /[(（]([^)）]*)/.exec(withoutLinks(label))?.[1] ?? '';
  const onAliasLines = Array.from(withoutEmphasis(entry).matchAll(ALIAS_LINE), (match) => match[1] ?? '');
  const aliases = [inBrackets, ...onAliasLines].flatMap((list) => list.split(/[,;/、，]/));
  const names = [...own, ...aliases].map((one) => one.replace(/^\s*(?:aka|a\.k\.a\.|alias(?:es)?)[: ]/i, '').trim());
  return [{ names: [...new Set(names.filter(isName))], entry }];
}
