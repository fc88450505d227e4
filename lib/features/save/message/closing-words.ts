import { COMMIT_LABEL } from '../../../core/text/commit-line.ts';

/** What the agent's `Commit:` line asks for. */
export type CommitLine = { kind: 'subject'; subject: string } | { kind: 'none' };

/** The work is named early or not at all, so the rest of a long message is never read. */
const MOST_SENTENCES = 5;
const LONGEST_LINE = 1000;
const USUAL_ROOM = 65;

const WRAPPED = /^(\*\*|__|[*_`"'“‘])((?:(?!\1).)+?)(?:\1|[”’])(?:\.| \(.*\))?$/;
const NONE = /^(?:none|n\/a|nothing(?: to commit)?|no changes|not yet)(?:$|[.,;:]| [-–—(])/i;
const REPORT =
  /^(?:[[(]?(?:[a-f]{7,40}$|(?=[a-f]*\d)[a-f\d]{7,40}\b)|https?:|the |<.*>$|SUBJECT$|(?:done|pushed|pending)\W*$)/;
const COMMITTED = /^\W{0,9}(?:committed|commit (?:successful|created))\b/i;

const REGULAR_VERBS =
  `add adjust align allow apply bump cache change clarify clean combine configure consolidate convert
  correct create deduplicate delete disable document drop enable expand export expose extend extract fix flatten guard
  implement improve increase inline introduce lower merge migrate move normalize optimize pin port raise redesign reduce
  refactor register remove rename reorder reorganize replace resolve restore restructure revert rework simplify strip
  swap switch tighten translate trim unify update upgrade wire wrap`.split(/\s+/);
const IMPERATIVES = new Map([
  ...REGULAR_VERBS.map((verb) => [pastOf(verb), verb] as const),
  ...Object.entries({ built: 'build', hid: 'hide', rewrote: 'rewrite', rewritten: 'rewrite', split: 'split' }),
  ...Object.entries({ wrote: 'write', written: 'write' }),
]);

/** Where a list, a table or a labelled part begins. What follows tells one piece of the work, not the whole. */
const DETAILS = /^(?:[-*+•] |\d+[.)] |[|>]|\*\*[^*]+(?::\*\*|\*\*(?::|$| [-–—]))|#+ (?!summary))/i;
const OPENING = /^\W*(?:(?:done|fixed)\s*[-–—,:]\s*)?(?:I(?:['’]ve| have)? )?(?:(?:successfully|now|just) )?/i;
const CLAUSE_END = / [-–—]+ |—|[:;](?: |$)|,? (?:so|because|since|which|but|as requested) |, (?=\w+ing )|[.!]$/;
const PHRASE_START = / (?=(?:in|at|to|from|for|with|by|that|when|using|covering|instead of|via|across|after|before) )/g;
/** Verbs that say nothing, or something else, once their "to" or "with" is cut off. */
const NEEDS_COMPLEMENT = /^(?:bump|change|convert|merge|migrate|move|rename|replace|swap|switch|update)\b/;
const NOT_AN_OBJECT =
  /^\w+ (?:and|in|by|to|at|on|as|under|back|up to|from|with|via|for|it|them|this|that|these|those|both|all|is|was)\b/;
const NOT_THE_WORK =
  /\b(?:PRs?|pull request|commits?|branch|origin\/\w+|conflicts?|following|below|above|you|your|I)\b|https?:/;
const UNFINISHED =
  /\?$| (?:now|that|to|on|in|of|and|is|are|with|next|\w+ed|covering|including|that [a-z]+s|to (?:ensure|mention|say|note|verify))$|these changes/;
const EMPTY_WORDS = new Set(
  `a an the all both two three four five few some several one more new of in to for with and up from relevant remaining
  requested necessary comprehensive change fix issue problem bug error file code thing item finding comment review
  feedback suggestion plan task line test feature implementation approach same everything it them
  script comment note documentation logic behavior actual correct point general class instance rather than just argument ones`.split(
    /\s+/,
  ),
);

/** The last `Commit:` line, unless it only reports a commit that was already made. */
export function commitLineOf(closing: string): CommitLine | undefined {
  const lines = proseLines(closing).filter(Boolean);
  const index = lines.findLastIndex(commitValueOf);
  const value = commitValueOf(lines[index] ?? '');
  if (!value) return undefined;
  const bare = value.replace(/[*`"']/g, '');
  if (NONE.test(bare)) return { kind: 'none' };
  const insideReport = index < lines.length - 1 && lines.slice(0, index).some((line) => COMMITTED.test(line));
  return insideReport || REPORT.test(bare) || !/\p{L}/u.test(bare) ? undefined : { kind: 'subject', subject: value };
}

/** "fix the rounding of cart totals", if the opening words plainly say what was done. */
export function summaryOfClosing(closing: string, room = USUAL_ROOM): string | undefined {
  for (const sentence of openingSentences(closing)) {
    const [verb = '', ...rest] = sentence.replaceAll('**', '').replace(OPENING, '').split(' ');
    const imperative = IMPERATIVES.get(verb.toLowerCase());
    if (!imperative || rest.length === 0) continue;
    // Only the first claim counts: a later one is a side matter.
    return fitClause(mainClause(`${imperative} ${rest.join(' ')}`), room);
  }
  return undefined;
}

/** The trimmed lines outside code fences. */
export function proseLines(text: string): string[] {
  let fence: string | undefined;
  return text.split('\n').flatMap((raw) => {
    const line = raw.trim();
    const mark = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line.slice(0, LONGEST_LINE))?.[0];
    if (!fence && !mark) return [line];
    if (!fence) fence = mark;
    else if (mark === line && mark.startsWith(fence)) fence = undefined;
    return [];
  });
}

function commitValueOf(line: string): string | undefined {
  const match = line.length <= LONGEST_LINE && COMMIT_LABEL.exec(line);
  if (!match) return undefined;
  const [, opener = '', beforeColon, afterColon = '', rest = ''] = match;
  const closedAtLabel = opener && (beforeColon || afterColon);
  let value = (closedAtLabel ? rest : opener + (afterColon + rest).trim()).trim();
  while (WRAPPED.test(value)) value = value.replace(WRAPPED, '$2').trim();
  return value;
}

function openingSentences(closing: string): string[] {
  const lines = proseLines(closing).filter(Boolean).slice(0, MOST_SENTENCES);
  const end = lines.findIndex((line) => DETAILS.test(line) || line.length > LONGEST_LINE);
  return lines
    .slice(0, end < 0 ? undefined : end)
    .flatMap((line) => line.replace(/\s+/g, ' ').split(/(?<=[.!?]\*{0,2})(?<!\b(?:e\.g|i\.e|vs)\.) /))
    .slice(0, MOST_SENTENCES);
}

/** Without asides and reasons. Quoted text is kept whole by holding its spaces as no-break spaces. */
function mainClause(sentence: string): string {
  const held = sentence
    .replace(/(\.\w+):\d[\d,-]*/g, '$1')
    .replace(/\[([^[\]]+)\]\([^()]+\)/g, '$1')
    .replace(/`[^`]+`|"[^"]+"/g, (span) => span.replaceAll(' ', '\u00A0'))
    .replace(/`(?:[^`\u00A0]+\/)?([^`/\u00A0]+\.\w+)`/g, '$1')
    .replace(/ \([^()]*\)| (?:at|on) lines? [\d-]+/g, '');
  const [clause = ''] = held.split(CLAUSE_END);
  const [firstDeed = ''] = clause.split(/(?:,? and|,) (?:then |also )?(?=\w+ed\b|ran |made |kept |left |rewrote |it )/);
  return firstDeed.replaceAll('`', '').trim();
}

/** The longest run of whole phrases that fits, if it still says something. */
function fitClause(clause: string, room: number): string | undefined {
  const cuts = NEEDS_COMPLEMENT.test(clause) ? / (?=(?:in|at|using) )/g : PHRASE_START;
  const starts = [...clause.matchAll(cuts)].map(({ index }) => clause.slice(0, index).replace(/,$/, ''));
  const fitting = [...starts, clause].findLast((form) => form.length <= room && !UNFINISHED.test(form));
  return fitting && isSpecific(fitting) ? fitting.replaceAll('\u00A0', ' ') : undefined;
}

function isSpecific(summary: string): boolean {
  if (NOT_AN_OBJECT.test(summary) || NOT_THE_WORK.test(summary)) return false;
  const words = summary.toLowerCase().split(/\s/).slice(1);
  const telling = words.filter((word) => /\p{L}/u.test(word) && !isEmptyWord(word));
  // Two words that tell, and not only file names, which the list of files gives as well.
  return telling.length > 1 && telling.some((word) => !/\.\w+,?$/.test(word));
}

function isEmptyWord(word: string): boolean {
  return [word, word.replace(/s$/, ''), word.replace(/es$/, '')].some((form) => EMPTY_WORDS.has(form));
}

function pastOf(verb: string): string {
  if (/^(?:drop|pin|strip|swap|trim|wrap)$/.test(verb)) return `${verb}${verb.slice(-1)}ed`;
  return `${verb.replace(/e$/, '').replace(/y$/, 'i')}ed`;
}
