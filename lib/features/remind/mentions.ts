import type { Contact } from './contacts-file.ts';
import { ALSO_WORDS, wordSet, wordsOf, type Word } from './words.ts';

/** Contacts by each of their names, as folded words joined by a space. */
export interface NameIndex {
  byName: Map<string, Contact[]>;
  /** The number of words in the longest name that starts with a word. */
  longest: Map<string, number>;
}

const TITLES = wordSet('dr prof professor mr mrs ms mx sir the');
/** After one of these, a capital that opens the sentence belongs to a verb: "Will it pass?", "Mark the task done". */
const AFTER_A_VERB = wordSet(`
  i you he she it we they me him her us them this that these those there the a an all any each every everything some
  my your our their its as up out down access`);
/** A first name that more people share than this names nobody. */
const MOST_NAMESAKES = 3;

export function indexNames(contacts: Contact[]): NameIndex {
  const byName = new Map<string, Contact[]>();
  const byFirstName = new Map<string, Contact[]>();
  const longest = new Map<string, number>();
  const add = (index: Map<string, Contact[]>, words: string[], contact: Contact) => {
    const [name, first = ''] = [words.join(' '), words[0]];
    const known = index.get(name) ?? [];
    if (known.length <= MOST_NAMESAKES) index.set(name, [...known, contact]);
    longest.set(first, Math.max(words.length, longest.get(first) ?? 0));
  };
  for (const contact of contacts) {
    for (const [position, name] of contact.names.entries()) {
      const words = wordsOf(name).map(({ folded }) => folded);
      const untitled = words.length > 2 && TITLES.has(words[0] ?? '') ? words.slice(1) : words;
      add(byName, untitled, contact);
      const [first = ''] = untitled;
      if (position === 0 && first.length > 1 && !TITLES.has(first)) add(byFirstName, [first], contact);
    }
  }
  for (const [name, namesakes] of byFirstName) {
    if (namesakes.length <= MOST_NAMESAKES && !byName.has(name)) byName.set(name, namesakes);
  }
  return { byName, longest };
}

/** The contacts that the prompt names, in its order. The longest name at each place wins. */
export function contactsNamed(prompt: string, { byName, longest }: NameIndex): Contact[] {
  const text = prompt.normalize('NFC');
  const words = wordsOf(text);
  const named = new Set<Contact>();
  let free = 0;
  for (const [position, word] of words.entries()) {
    for (let length = position < free ? 0 : (longest.get(word.folded) ?? 0); length > 0; length--) {
      const name = words.slice(position, position + length).map(({ folded }) => folded);
      const contacts = name.length === length ? byName.get(name.join(' ')) : undefined;
      if (!contacts || (length === 1 && !isUsedAsName(text, word, words[position + 1]))) continue;
      for (const contact of contacts) named.add(contact);
      free = position + length;
      break;
    }
  }
  return [...named];
}

function isUsedAsName(text: string, { written, folded, at }: Word, next?: Word): boolean {
  if (!ALSO_WORDS.has(folded) && !/^[a-z]{1,2}$/.test(folded)) return true;
  const before = text.slice(Math.max(0, at - 10), at);
  if (before.endsWith('@')) return true;
  const isShouted = written.length > 2 && written === written.toUpperCase();
  if (isShouted || written === written.toLowerCase()) return false;
  const opensSentence = /(?:^|[.!?:\n])[\s"“(*-]*$/.test(before);
  return !(opensSentence && next?.at === at + written.length + 1 && AFTER_A_VERB.has(next.folded));
}
