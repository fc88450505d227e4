import { shortHash } from '../../../core/text/hash.ts';
import type { Source } from './source.ts';

/** Stays the same when only comments, spacing, quotes or trailing commas change, as they do under a formatter. */
export function digestOf({ language, bare, spans, strings }: Source): string {
  // A line break inside brackets ends no statement.
  let closes = 0;
  const flat = bare.replace(/[([{\n]/g, (character, at: number) => {
    closes = Math.max(closes, at + (spans[at] ?? 0));
    return character === '\n' && at < closes ? ' ' : character;
  });
  const lines = flat.split('\n').filter((line) => line.trim());
  // In Python, how deep a line is says what it belongs to.
  const indents = language.extension === 'py' ? lines.map((line) => line.search(/\S/)) : [];
  const levels = [...new Set(indents)].sort((a, b) => a - b);
  const code = lines.join('').replace(/\s+/g, '');
  const values = strings.map(({ value }) => value);
  const depths = indents.map((indent) => levels.indexOf(indent));
  return shortHash(JSON.stringify([code.replace(/,(?=[)\]}])/g, ''), values, depths]));
}
