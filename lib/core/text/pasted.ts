const DAMAGE: [RegExp, string][] = [
  [/[“”‘’]/, 'Use straight quotes.'],
  [/[\u00A0\u2007\u202F\u200B]/, 'It holds a no-break or invisible space: type it again.'],
  [/^\s*```/, 'Remove the ``` lines around the text.'],
];

/** For a line that does not parse: what copying it from a web page or a chat did to it, as a further sentence. */
export function adviceOnPasted(line = ''): string {
  const advice = DAMAGE.find(([sign]) => sign.test(line))?.[1];
  return advice ? ` ${advice}` : '';
}
