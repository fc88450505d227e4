import { checkLimit } from '../limits.ts';

/** Private characters mark the braces and commas that are syntax, so that quoted ones stay text. */
export const BRACE_MARKS: Record<string, string> = { '{': '\uE003', ',': '\uE004', '}': '\uE005' };

const INNERMOST = /\uE003([^\uE003\uE005]*)\uE005/;
const RANGE = /^(?:(-?\d+)\.\.(-?\d+)|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.-?\d+)?$/;
/** The numbers of a longer range are all alike to a rule, so its ends stand for it. */
const LONGEST_RANGE = 12;

export function expandBraces(marked: string): string[] {
  const words = new Set<string>();
  const waiting = [marked];
  let expansions = 0;
  for (let word = waiting.pop(); word !== undefined; word = waiting.pop()) {
    const match = INNERMOST.exec(word);
    if (!match) {
      words.add(word.replace(/[\uE003-\uE005]/g, (mark) => '{,}'.charAt(mark.charCodeAt(0) - 0xe003)));
      continue;
    }
    const [before, after] = [word.slice(0, match.index), word.slice(match.index + match[0].length)];
    const choices = choicesOf(match[1] ?? '');
    checkLimit('braces', 1 + (expansions += Math.max(1, choices.length - 1)));
    checkLimit('text', expansions * word.length);
    for (const choice of choices.reverse()) waiting.push(before + choice + after);
  }
  return [...words];
}

function choicesOf(inside: string): string[] {
  const choices = inside.split('\uE004');
  if (choices.length > 1) return choices;
  const [, from, to, fromLetter, toLetter] = RANGE.exec(inside) ?? [];
  if (fromLetter && toLetter) {
    return between(fromLetter.charCodeAt(0), toLetter.charCodeAt(0)).map((code) => String.fromCharCode(code));
  }
  if (!from || !to) return [`{${inside}}`];
  if (!(Math.abs(Number(to) - Number(from)) <= LONGEST_RANGE)) return [from, to];
  return between(Number(from), Number(to)).map((number) =>
    String(number).padStart(from.startsWith('0') ? from.length : 0, '0'),
  );
}

function between(from: number, to: number): number[] {
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => from + step * Math.sign(to - from));
}
