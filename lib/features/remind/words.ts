/** Scripts in which no space marks where a name ends, so that each character counts as a word. */
const UNSPACED = String.raw`\u0E00-\u0EFF\u1000-\u109F\u1780-\u17FF\u3041-\u30FA\u30FC-\u30FF\u3400-\u9FFF\uAC00-\uD7AF`;
const SPACED = String.raw`(?![${UNSPACED}])[\p{L}\p{N}\p{M}_]`;
const WORD = new RegExp(`[${UNSPACED}]|(?:${SPACED})+`, 'gu');
const WITHIN_WORD = new RegExp(`^${SPACED}${SPACED}$`, 'u');

/** Names that are everyday words too. They count only when written as a name. */
export const ALSO_WORDS = wordSet(`
  will mark bill may june april august grace hope faith joy rose lily ivy dawn summer sky rain ray max min pat sue rob
  jack frank grant chase drew art gene guy dean don earl miles nick norm page penny rich rusty sandy victor wade ward
  ruby jade amber crystal pearl hunter mason cliff chip chuck buck bud carol harry lance reed hazel olive holly iris
  dev can van sun long young king lane bob cat dot tab tag mac ram red val doc boss lead`);

export interface Word {
  written: string;
  folded: string;
  at: number;
}

/** Text without the differences that typing makes: case, accents, kinds of space and of apostrophe. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036F]|\uFE0F/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .trim();
}

export function wordsOf(text: string): Word[] {
  return Array.from(text.normalize('NFC').matchAll(WORD), ({ 0: written, index }) => ({
    written,
    folded: fold(written),
    at: index,
  }));
}

/** Whether folded `text` holds the phrase, and not just as part of a longer word. */
export function hasPhrase(text: string, phrase: string): boolean {
  const wanted = fold(phrase);
  const splitsWord = (at: number) => at > 0 && WITHIN_WORD.test(text.slice(at - 1, at + 1));
  for (let at = text.indexOf(wanted); wanted && at >= 0; at = text.indexOf(wanted, at + 1)) {
    if (!splitsWord(at) && !splitsWord(at + wanted.length)) return true;
  }
  return false;
}

/** Whether folded `text` is the phrase and nothing else but closing punctuation. */
export function isPhrase(text: string, phrase: string): boolean {
  const wanted = fold(phrase);
  return text.startsWith(wanted) && /^[ .!?。]*$/.test(text.slice(wanted.length));
}

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}
