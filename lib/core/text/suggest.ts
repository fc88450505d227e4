import { closest, distance } from 'fastest-levenshtein';

/** The known word that `word` is probably a misspelling of. */
export function suggest(word: string, known: readonly string[]): string | undefined {
  const lower = word.toLowerCase();
  const nearest = known.length > 0 ? closest(lower, known) : undefined;
  return nearest && distance(lower, nearest) <= Math.max(2, nearest.length / 3) ? nearest : undefined;
}
