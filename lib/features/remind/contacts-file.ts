import { partsBelow, partsOf, sectionAt, withoutEmphasis, type Part } from '../../core/text/markdown.ts';
import { wordSet, wordsOf } from './words.ts';

export interface Contact {
  /** The name first, then the aliases. */
  names: string[];
  entry: string;
}

/** Words that title a list of people, or label a fact about one. */
const LABELS = wordSet(`
  contact contacts people my our personal key other others and list address book team teams family friends work
  colleagues clients customers vendors suppliers investors partners advisors students coauthors
  alias aliases aka nickname nicknames also known as name role title email e mail phone mobile company org organisation
  organization note notes context background history location timezone time zone language pronouns prefers preferences
  relationship birthday slack github linkedin website status last met todo details about http https`);

const ALIAS_LINE = /^[-*+ \t]*(?:alias(?:es)?|aka|nicknames?|also known as)[ \t]*:(.+)/gim;
const NAME_AND_NOTES = /^(.{1,120}?)(?::|：|\s[-–—]\s)/;
const LONGEST_NAME = 8;

/** Reads both forms: a heading with notes below it, and a `- Name: notes` bullet. */
export function parseContacts(markdown: string): Contact[] {
  const parts = partsOf(markdown);
  return parts.flatMap((part, index) => {
    const bullets = part.items.flatMap(({ text }) =>
      contactFrom(NAME_AND_NOTES.exec(withoutEmphasis(text))?.[1] ?? '', text.trim()),
    );
    if (!part.title || isGroup(parts, index, bullets)) return bullets;
    return [...contactFrom(NAME_AND_NOTES.exec(part.title)?.[1] ?? part.title, sectionAt(parts, index)), ...bullets];
  });
}

function isGroup(parts: Part[], index: number, bullets: Contact[]): boolean {
  const isTitleOfList = parts[index]?.depth === 1 && bullets.length > 0;
  return isTitleOfList || partsBelow(parts, index).some(({ title }) => !isLabel(title));
}

function contactFrom(label: string, entry: string): Contact[] {
  const [, name = '', inBrackets = ''] = /^([^(（]*)(?:[(（]([^)）]*))?/.exec(label) ?? [];
  if (isLabel(name)) return [];
  const onAliasLines = Array.from(withoutEmphasis(entry).matchAll(ALIAS_LINE), (match) => match[1] ?? '');
  const aliases = [inBrackets, ...onAliasLines].flatMap((list) => list.split(/[,;/、，]/));
  const names = [...name.split('/'), ...aliases]
    .map((one) => one.replace(/^\s*(?:aka|a\.k\.a\.|alias(?:es)?)[: ]/i, '').trim())
    .filter((one) => !isLabel(one) && wordsOf(one).length <= LONGEST_NAME);
  return names.length > 0 ? [{ names, entry }] : [];
}

function isLabel(text: string): boolean {
  return wordsOf(text).every(({ folded }) => LABELS.has(folded) || /^\d+$/.test(folded));
}
