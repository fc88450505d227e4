// A task file as a tree of headings, each with what it says of itself.
import { partsOf, withoutEmphasis, type Part } from '../../../core/text/markdown.ts';
import { isAction } from './actions.ts';
import { entriesOf, flatten, type Entry } from './entries.ts';
import { bare, legendIn, markOf, stateOfStatus, stateOfTitle, statusIn, type Legend, type State } from './states.ts';

export interface Heading {
  title: string;
  depth: number;
  /**
   * `task`: by its box, status line, number or fields. `likely task`: only by how it and its peers read. `list`:
   * titled as one, such as "Backlog". `notes`: its plain bullets are no tasks. `sample`: nothing in it is one.
   */
  role: 'title' | 'task' | 'likely task' | 'list' | 'notes' | 'sample' | 'other';
  /** `ticked` has only a check mark before its title. */
  state?: State | 'unknown' | 'ticked';
  /** The length of all that is no list or table. */
  prose: number;
  /** Of its paragraphs. */
  lines: string[];
  entries: Entry[];
  below: Heading[];
}

/** A box or a check mark that starts a line without a bullet, or without a space after one. */
const UNLISTED = /^([ \t]*)(?:[-*•]|• )?(?=\[[ xX~√✓✔/!?-]?\] |[☐⬜☑✅🔲]\uFE0F? )/gmu;
/** A bullet that Markdown does not know. */
const ODD_BULLET = /^([ \t]*)(?:(?:->|=>|--|[–—→]) +|[•●·] *|-(?=\p{L}))(?=\S)/gmu;
/** "Task 2.1: Cart" on a line of its own heads what follows. */
const UNMARKED_HEADING = /^(?=(?:\*\*)?Task \d[\d.]*(?::| [—–-] ))/gm;
const STARTS_ITEM = /^(?:[-*+]|\d+[.)]) /;
/** With the last line above it that is not indented. */
const INDENTED_LIST = /(?:(?<![^])|^(\S.*)\n)\n*( {4,}|\t+)(?:[-*+]|\d+[.)]) .*(?:\n+[ \t].*)*/gm;
const SAMPLE =
  /^(?:(?:task |item |status |entry )?(?:legend|key|template)|(?:task|item|entry) format|(?:table of )?contents|how to use.*|definition of done)$/i;
const NOTES =
  /\b(?:notes?|rules?|conventions?|guidelines?|format|examples?|principles|instructions|references?|resources|links|context|background|overview|summary|about|purpose|how to|how this|decisions?|assumptions|constraints|non-goals|team|stack|architecture|commands|criteria|changelog|history|log|methodology|risks|metrics|(?:current|project) stat(?:e|us))$|^how to |(?:说明|备注|原则|规则|约定|注意事項|メモ|참고|규칙)$/i;
const LIST =
  /^(?:\S+ )?(?:to[ -]?dos?|tasks|backlog|queue|bugs|issues|ideas|wishlist|next steps|nice to have)$|^what(?:'s| is)? (?:remains|left|next)\b/i;
const STAGE = /^(?:phase|step|sprint|milestone) \d/i;
const FINISHED =
  /^(?:recently )?(?:done(?! when| criteria| means)|completed|finished|shipped|cancell?ed|archived)\b|^what(?:'s| is| was) done$/i;
const NUMBERED =
  /^\W*(?:(?:task|ticket|story|issue|bug|item|tarea|任务)[ #-]*[A-Z]{0,3}-?\d|[A-Z][A-Z\d]{0,7}-[A-Z]{0,3}-?\d+\b|T\d|P\d\]|#\d+)/u;
const FIELD =
  /^[-*+ \t]*(?:owner|assignee|priority|estimate|effort|due|depends on|dependencies|acceptance(?: criteria)?|description|task) ?:/im;

export function outlineOf(markdown: string): Heading {
  const text = outdented(asMarkdown(markdown));
  const legend = legendIn(text);
  const parts = partsOf(text);
  const titles = parts.filter(({ depth }) => depth === 1);
  const open: Heading[] = [];
  for (const part of parts) {
    const isTitle = part.depth === 0 || (titles.length === 1 && part === parts[1] && part.depth === 1);
    const heading = headingOf(part, legend, isTitle);
    while ((open.at(-1)?.depth ?? -1) >= part.depth) open.pop();
    open.at(-1)?.below.push(heading);
    open.push(heading);
  }
  return open[0] as Heading;
}

/** To Markdown, an indented list that no item leads is code, or more of the line above it. */
function outdented(text: string): string {
  return text.replace(INDENTED_LIST, (run, above = '', indent: string) =>
    STARTS_ITEM.test(above) ? run : run.replace(new RegExp(`^${indent}`, 'gm'), ''),
  );
}

function asMarkdown(text: string): string {
  const listed = text.replace(UNLISTED, '$1- ').replace(UNMARKED_HEADING, '###### ');
  // Beside real bullets, an arrow or a dash starts a remark.
  return /^[ \t]*[-*+] /m.test(text) ? listed : listed.replace(ODD_BULLET, '$1- ');
}

export function headingsIn(heading: Heading): Heading[] {
  return heading.role === 'sample' ? [] : [heading, ...heading.below.flatMap(headingsIn)];
}

export function entriesIn(heading: Heading): Entry[] {
  return headingsIn(heading).flatMap(({ entries }) => flatten(entries));
}

function headingOf(part: Part, legend: Legend, isTitle: boolean): Heading {
  const { title, depth, blocks } = part;
  const texts = blocks.filter(
    ({ type, raw }) => /^(?:paragraph|code|blockquote|html)$/.test(type) && !/^\s*<!--/.test(raw),
  );
  const prose = texts.reduce((sum, { raw }) => sum + raw.length, 0);
  const lines = blocks.flatMap((block) => (block.type === 'paragraph' ? block.text.split('\n') : []));
  const heading = { title, depth, prose, lines, entries: entriesOf(part, legend), below: [] };
  // The status of a whole document says nothing of its tasks.
  return isTitle ? { ...heading, role: 'title' } : { ...heading, ...meaningOf(part, legend) };
}

function meaningOf({ title, blocks }: Part, legend: Legend): Pick<Heading, 'role' | 'state'> {
  const name = bare(title.replace(/\s*[(（].*/, ''));
  const numbered = NUMBERED.test(
    title.replace(/^(\W*)(Task|Ticket|Story|Issue|Bug|Item|Tarea)/i, (word) => word.toLowerCase()),
  );
  // Where the sample stands in a code block or above a rule, the list after it is the real one.
  const sampleEnd = blocks.findIndex(({ type }) => type === 'code' || type === 'hr');
  const goesOn = sampleEnd >= 0 && blocks.slice(sampleEnd).some(({ type }) => type === 'list');
  if (SAMPLE.test(name) && !goesOn) return { role: 'sample' };
  // What follows a rule, such as the file's footer, is not the heading's.
  const rule = blocks.findIndex(({ type }, index) => type === 'hr' && index > 2);
  const own = withoutEmphasis(
    blocks
      .slice(0, rule < 0 ? undefined : rule)
      .flatMap(unnestedLines)
      .join('\n'),
  );
  const status = statusIn(own);
  if (status && !LIST.test(name))
    return { role: 'task', state: stateOfStatus(status) ?? markOf(title, legend)?.state ?? 'unknown' };
  const phrase = FINISHED.test(name) ? 'closed' : stateOfTitle(name);
  if (phrase === 'closed') return { role: 'list', state: phrase };
  const mark = markOf(title, legend);
  const state = mark?.kind === 'tick' ? 'ticked' : mark?.state;
  if (phrase || (LIST.test(name) && !isAction(name)))
    return { role: 'list', state: state === 'ticked' ? undefined : state };
  if (numbered || mark?.kind === 'box' || FIELD.test(own)) return { role: 'task', state };
  return { role: NOTES.test(name) && !isAction(name) && !STAGE.test(name) ? 'notes' : 'other', state };
}

/** A status that is indented belongs to an item, and not to the heading. */
function unnestedLines(block: Part['blocks'][number]): string[] {
  if (block.type === 'list') return block.items.map(({ raw }) => raw.split('\n', 1).join(''));
  if (block.type === 'table')
    return block.header.length === 2 ? block.rows.map((row) => row.map(({ text }) => text).join(': ')) : [];
  return block.type === 'paragraph' || block.type === 'blockquote' ? [block.raw] : [];
}
