import { closingFence, fitMarkdown, openFence } from '../../core/text/fences.ts';
import { partsOf } from '../../core/text/markdown.ts';

interface Piece {
  text: string;
  title: string;
  parent?: Piece;
  /** The date or number of the log entry that it is part of, such that a later one sorts later. */
  when?: string;
}

const URGENT =
  /\b(?:next|block(?:ed|ers?|ing)|to[ -]?dos?|pending|remaining|waiting|open (?:questions|issues|items|threads)|resume|pick up|hand-?o(?:ff|ver)|start here)\b|下一步|待办|阻塞/i;
const PRESENT = /\b(?:current(?:ly)?|now|latest|status|in progress|active|goal|focus)\b|当前/i;
const LOG = /\b(?:log|history|journal|progress|sessions|timeline)\b|^$/i;
/** A line such as "**Next steps:**", which stands for a heading. */
const LABEL = /^(?=(?:- )?\**(?:next(?: steps?| up)?|block(?:ed|ers?)|todo)(?:\*\*|:))/im;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WRITTEN_DATE = new RegExp(
  `(?:(\\d\\d?) )?\\b(${MONTHS.join('|')})[a-z]*\\.?(?: (\\d\\d?)(?:st|nd|rd|th)?)?,? (\\d{4})`,
  'i',
);
const GAP = '[…]\n\n';
/** A shorter scrap of a section tells nothing. */
const LEAST_USEFUL = 200;
/** Of a larger file only the two ends are parsed. */
const MOST_PARSED = 200_000;

/** Whole sections in the file's order, chosen by need: what is next or blocked, the present, then the newest. */
export function cutState(markdown: string, limit: number, whereRest: string): string {
  const pieces = piecesOf(markdown.length > MOST_PARSED ? startAndEnd(markdown) : markdown);
  const kept = new Map<Piece, string>();
  let room = limit - whereRest.length;
  const keep = (piece: Piece, most: number) => {
    const parents = ancestorsOf(piece).filter((parent) => !kept.has(parent));
    const titles = parents.map(({ text }) => `${text.split('\n', 1).join('')}\n\n`);
    const cost = (text = '') => (text ? text.length + GAP.length : 0);
    const free = room + cost(kept.get(piece)) - titles.reduce((sum, title) => sum + cost(title), 0);
    const size = Math.min(most, free) - GAP.length;
    if (size < Math.min(piece.text.length, LEAST_USEFUL)) return;
    for (const [index, parent] of parents.entries()) kept.set(parent, titles[index] ?? '');
    kept.set(piece, shorten(piece, size));
    room = free - cost(kept.get(piece));
  };
  const ranked = byNeed(pieces);
  // No section gets more than its share before each pressing one has had some.
  for (const piece of ranked.pressing) keep(piece, limit / 3);
  for (const piece of [...ranked.pressing, ...ranked.others]) keep(piece, limit);
  const shown = pieces.map((piece, index) => kept.get(piece) ?? (kept.has(pieces[index - 1] ?? piece) ? GAP : ''));
  return `${shown.join('')}${whereRest}`;
}

function startAndEnd(markdown: string): string {
  const start = fitMarkdown(markdown, MOST_PARSED / 2, () => '');
  return `${start}\n${endOf(markdown, MOST_PARSED / 2)}`;
}

function piecesOf(markdown: string): Piece[] {
  const open: { depth: number; piece: Piece }[] = [];
  return partsOf(markdown).flatMap(({ title, depth, text }, index) => {
    while ((open.at(-1)?.depth ?? -1) >= depth) open.pop();
    const parent = open.at(-1)?.piece;
    const [own = '', ...labelled] = text.includes('```') ? [text] : text.split(LABEL);
    const isFileTitle = depth === 1 && index === 1;
    const stamp = isFileTitle ? undefined : stampOf(title);
    // Of two entries of one day, the later in the file is taken as the newer.
    const when = parent?.when ?? (stamp && `${stamp} ${String(index).padStart(6, '0')}`);
    const piece = { text: ended(own), title, parent, when };
    if (depth > 0) open.push({ depth, piece });
    const inner = labelled.map((one) => ({
      text: ended(one),
      title: one.slice(0, 20),
      parent: depth > 0 ? piece : undefined,
      when,
    }));
    return [piece, ...inner].filter((one) => one.text.trim());
  });
}

function byNeed(pieces: Piece[]): { pressing: Piece[]; others: Piece[] } {
  const newestFirst = pieces.filter(({ when }) => when).toSorted((a, b) => compare(b.when, a.when));
  const newest = newestFirst.filter(({ when }) => when === newestFirst[0]?.when);
  const undated = pieces.filter(({ when }) => !when);
  const titled = (sign: RegExp) => (piece: Piece) =>
    [piece, ...ancestorsOf(piece).filter(({ parent }) => parent)].some(({ title }) => sign.test(title));
  // A title that comes again belongs to a log without dates, in which the last counts.
  const lastByTitle = new Map(undated.map((piece) => [piece.title, piece]));
  const standing = undated.filter((piece) => lastByTitle.get(piece.title) === piece);
  const lastUrgent = newestFirst.find(titled(URGENT));
  const pressing = new Set([
    ...standing.filter(titled(URGENT)),
    ...newestFirst.filter((piece) => piece.when === lastUrgent?.when).filter(titled(URGENT)),
    ...newest,
    ...standing.filter(titled(PRESENT)),
    ...[standing[0], newest.length === 0 ? standing.at(-1) : undefined].filter((piece) => piece !== undefined),
  ]);
  const others = new Set([...standing, ...newestFirst, ...undated.toReversed()]);
  return { pressing: [...pressing], others: [...others].filter((piece) => !pressing.has(piece)) };
}

/** A log that grows downwards keeps its end, and anything else its start. */
function shorten({ text, title }: Piece, size: number): string {
  if (text.length <= size) return text;
  const stamps = text.split('\n').flatMap((line) => stampOf(line.slice(0, 40)) ?? []);
  const growsDown = stamps.length > 2 ? compare(stamps.at(-1), stamps[0]) >= 0 : LOG.test(title);
  if (!growsDown || URGENT.test(title)) return `${fitMarkdown(text, size - 2, () => GAP.trim())}\n\n`;
  const start = `${fitMarkdown(text, size / 5, () => GAP.trim())}\n`;
  return start + endOf(text, size - start.length);
}

/** The last lines, inside their code fence if the cut falls in one. */
function endOf(text: string, size: number): string {
  const from = text.length - Math.floor(size) + 20;
  const lineStart = text.indexOf('\n', from) + 1;
  const cut = lineStart > 0 && lineStart < text.length - 1 ? lineStart : from;
  const fence = openFence(text.slice(0, cut));
  return `${fence ? `${fence}\n` : ''}${text.slice(cut)}`;
}

function stampOf(title: string): string | undefined {
  const [, before, month = '', after, year] = WRITTEN_DATE.exec(title) ?? [];
  const written = year && `${year}-${MONTHS.indexOf(month.toLowerCase()) + 1}-${before ?? after ?? 0}`;
  const date = /\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ T]\d\d:\d\d)?/.exec(title)?.[0] ?? written;
  const number = /\b(?:session|day|entry|update|iteration|round|run|week|checkpoint) #?(\d+)/i.exec(title)?.[1];
  return [date, number]
    .join(' ')
    .match(/\d+/g)
    ?.map((digits) => digits.padStart(6, '0'))
    .join('.');
}

function ancestorsOf({ parent }: Piece): Piece[] {
  return parent ? [...ancestorsOf(parent), parent] : [];
}

function ended(text: string): string {
  return `${text.trimEnd()}${closingFence(text)}\n\n`;
}

function compare(a = '', b = ''): number {
  return Number(a > b) - Number(a < b);
}
