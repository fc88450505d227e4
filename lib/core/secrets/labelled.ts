import { certaintyOf, STEM, type Certainty } from './credential-name.ts';

/** A value that follows a credential-like name. */
export interface Labelled {
  name: string;
  certainty: Certainty;
  /** `beside` is the loosest: only a space or a comma lies between the two. */
  joint: 'equals' | 'colon' | 'option' | 'beside';
  quoted: boolean;
  value: string;
  start: number;
  end: number;
}

const NAME_END = new RegExp(`(?:${STEM.source})[\\w-]{0,40}`, 'gi');
const CLOSE = String.raw`(?:\\?["'])?\]?`;
/** The first that fits counts. */
const JOINTS: [Labelled['joint'], RegExp][] = [
  // A pair of name and value: Kubernetes, .NET, Terraform's variables, a cloud's command line.
  [
    'colon',
    /\\?["']?(?:,?\s{1,40}|,|\s?\{\s{1,40})(?:--)?\\?["']?(?:value|default|body)\\?["']?(?: {0,20}[:=] ?| (?=\S)(?<=--\w+ ))/iy,
  ],
  // The fallback for a variable of the environment.
  ['equals', /(?:["'][\])])? (?:\|\||\?\?|or) (?=["'])|:-/y],
  // With a type in between.
  ['equals', /(?:: ?&?| )(?:str|string|SecretStr|bytes) ?= ?/iy],
  [
    'equals',
    new RegExp(
      String.raw`${CLOSE}[ \t]{0,40}(?:=>|[:?]=|<-|=(?!=))(?:[ \t]{1,4}(?<=[ \t]\S{1,2}[ \t]+)|[ \t](?=["']))?`,
      'y',
    ),
  ],
  ['colon', new RegExp(String.raw`${CLOSE} ?:(?![:/])[ \t]{0,40}`, 'y')],
  ['colon', />(?=[^<\s]{1,200}<\/)/y],
  ['beside', /\\?["'], ?(?=\\?["'])|\((?=\\?["'])|[ \t]{1,4}(?:is |\\\n\s{0,20})?/y],
];
const SCHEME = /(?:Bearer|Basic|Token|Bot|ApiKey|Api-Key|Key|OAuth|Digest|SSWS) (?=\S)/iy;
const OPENING = /(?:[$brf@]?(?:"""|["'`])|\\["'])/y;
/** It ends before the next command or parameter. */
const BARE = /(?:\\[^nr"']|[^\s"'`\\&;<]|[&;](?![\s&]|$|[\w ]{1,30}=)|<(?!\/)){1,8192}/y;
const LONGEST_QUOTED = 8192;
/** A longer value is not searched for further names, which keeps the time linear. */
const LONGEST_SEARCHED = 200;

/** In order. One may lie inside another. */
export function* labelledValues(text: string): Generator<Labelled> {
  const names = new RegExp(NAME_END);
  for (let match; (match = names.exec(text));) {
    const found = valueAfter(text, match.index, names.lastIndex);
    if (!found) continue;
    if (found.value.length > LONGEST_SEARCHED) names.lastIndex = found.end;
    yield found;
  }
}

function valueAfter(text: string, stem: number, nameEnd: number): Labelled | undefined {
  const [kind, pattern] = JOINTS.find(([, joint]) => matchAt(joint, text, nameEnd)) ?? [];
  if (!kind || !pattern) return undefined;
  let nameStart = stem;
  while (stem - nameStart < 60 && /[\w.-]/.test(text.charAt(nameStart - 1))) nameStart--;
  const name = text.slice(nameStart, nameEnd);
  const certainty = certaintyOf(name);
  if (!certainty) return undefined;

  const between = matchAt(pattern, text, nameEnd);
  const opening = matchAt(OPENING, text, nameEnd + between.length);
  let start = nameEnd + between.length + opening.length;
  start += matchAt(SCHEME, text, start).length;
  // In "NAME=two words", the quote before the name is the value's too.
  const around = kind === 'beside' || /["']/.test(between) ? '' : text.charAt(nameStart - 1).replace(/[^"']/, '');
  const inQuotes = upTo(opening.replace(/^[$brf@]/, '') || around, text, start);
  const value = inQuotes ?? matchAt(BARE, text, start).replace(/[,)}]{1,4}$/, '');
  const joint = kind === 'beside' && name.startsWith('-') ? 'option' : kind;
  const quoted = opening !== '' && inQuotes !== undefined;
  return value ? { name, certainty, joint, quoted, value, start, end: start + value.length } : undefined;
}

/** The text before the closing quote, if that is on the same line. */
function upTo(quote: string, text: string, start: number): string | undefined {
  for (let at = start; quote && at < start + LONGEST_QUOTED && at < text.length && text[at] !== '\n'; at++) {
    if (text.startsWith(quote, at)) return text.slice(start, at);
    if (text[at] === '\\') at++;
  }
  return undefined;
}

function matchAt(sticky: RegExp, text: string, position: number): string {
  sticky.lastIndex = position;
  return sticky.exec(text)?.[0] ?? '';
}
