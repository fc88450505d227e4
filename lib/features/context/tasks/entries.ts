// What the lists and tables under one heading hold, before the file as a whole says which of them are tasks.
import type { Tokens } from 'marked';
import { itemsWithin, withoutEmphasis, type Part } from '../../../core/text/markdown.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { markOf, stateOfPhrase, stateOfStatus, stateOfTitle, statusIn, type Legend, type State } from './states.ts';

export interface Entry {
  text: string;
  /** A `row` is one of a table of tasks. Any other table with a status gives `sign`s. */
  form: 'box' | 'row' | 'sign' | 'plain';
  /** Of a plain entry, what the line above its list says. */
  state?: State | 'unknown';
  /** It is taken as open, but something in it says otherwise. */
  mayBeFinished?: boolean;
  isNumbered?: boolean;
  inner: Entry[];
}

const STATUS_COLUMN =
  /^(?:(?:current |task )?status|state|done\??|completed?\??|progress|estado|stato|statut|статус|状态|[状狀]態|상태|[✅✓✔])$/iu;
const TASK_COLUMN = /\b(?:tasks?|to-?dos?|items?|tickets?|story|issues?|bugs?|tare[af]a)\b|任务|タスク|작업|задача/i;
const TITLE_COLUMN = /title|name|summary|description|feature|what|work|action/i;
const PLACEHOLDER = /^[\s*_([.…—–-]*(?:(?:none|nothing|empty|n\/a)(?: yet| here| currently| right now)?\W*)?$/i;
const SIDE_COLUMN = /^(?:priority|owner|assignee|effort|estimate|due|date)$/i;
const SPEAKS_OF_DONE = /(?<!\b(?:be|not|yet) )\b(?:done|completed|finished|implemented|shipped)\b/i;
/** A mark of the writer's own, as in "X Fix the menu". */
const UNKNOWN_MARK = /^(?:\[\p{L}\]|[xXvV+?!~]) /u;
const ENDS_DONE = /(?:(?<!\b(?:as|to|is)) DONE|\([Dd]one\)|✅)[\s.*]*$/u;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s*/;
const MARK_AND_MEANING = /^(\[.?\]|\p{Extended_Pictographic})[^\p{L}]*([\p{L} ']*)/u;
const ID_COLUMN = /^(?:#(?:id)?|no\.?|key|(?:\w+ )?id)$/i;

export function entriesOf({ blocks, title }: Part, legend: Legend): Entry[] {
  let label: Entry['state'];
  return blocks.flatMap((block) => {
    if (block.type === 'paragraph') label = stateOfIntro(block.text.split('\n').at(-1) ?? '');
    if (block.type === 'table') return rowsOf(block, stateOfTitle(title) === 'open');
    if (block.type !== 'list' || explainsMarks(block)) return [];
    const entries = block.items.flatMap((item) => entryOf(item, legend));
    return entries.map((entry) =>
      entry.form === 'plain' ? { ...entry, state: label, isNumbered: block.ordered } : entry,
    );
  });
}

export function flatten(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) => [entry, ...flatten(entry.inner)]);
}

/** A legend has each mark once, and mostly a status after it. */
function explainsMarks({ items }: Tokens.List): boolean {
  const pairs = items.map(({ raw }) => MARK_AND_MEANING.exec(withoutEmphasis(raw.replace(BULLET, ''))));
  const statuses = pairs.filter((pair) => pair?.[2] && stateOfTitle(pair[2]));
  const marks = new Set(pairs.map((pair) => pair?.[1]));
  return items.length > 1 && marks.size === items.length && !marks.has(undefined) && statuses.length * 2 > items.length;
}

function stateOfIntro(line: string): Entry['state'] {
  const speaksOfDone = SPEAKS_OF_DONE.test(line) && /:\W*$/.test(line);
  return stateOfTitle(line) ?? (speaksOfDone ? 'unknown' : undefined);
}

function entryOf(item: Tokens.ListItem, legend: Legend): Entry[] {
  const body = item.raw.replace(BULLET, '');
  const line = oneLine(body.split(/\n[ \t]*(?:\n|[-*+]\s|\d+[.)]\s)/, 1).join(''), 2000);
  const inner = itemsWithin(item).flatMap((one) => entryOf(one, legend));
  const mark = markOf(line, legend);
  const text = oneLine(mark?.text ?? line, 300);
  const isLegend =
    mark && /^(?:\[[^\]]*\]\s*)?\W*(?:to ?do|not started|pending|in progress|done|completed?|blocked)\W*$/i.test(text);
  if (inner.length === 0 && (isLegend || PLACEHOLDER.test(text) || /^\[[^\]]*\]\(#[^)]*\)$/.test(text))) return [];
  if (mark?.kind === 'box') {
    const isContradicted = mark.state === 'open' && ENDS_DONE.test(line);
    return [
      { text, form: 'box', state: isContradicted ? 'unknown' : mark.state, mayBeFinished: mark.isAmbiguous, inner },
    ];
  }
  if (statusIn(line) && /^\W*\S+ ?[:：]/.test(withoutEmphasis(line))) return [{ text, form: 'plain', inner }];
  const status = statusIn(body);
  const state = mark?.state ?? (status && (stateOfStatus(status) ?? 'unknown'));
  return [
    state
      ? { text, form: 'sign', state, inner }
      : { text, form: 'plain', mayBeFinished: SPEAKS_OF_DONE.test(line) || UNKNOWN_MARK.test(line), inner },
  ];
}

function rowsOf({ header, rows }: Tokens.Table, isUnderOpen: boolean): Entry[] {
  const names = header.map(({ text }) => withoutEmphasis(text));
  const cells = rows.map((row) => row.map(({ text }) => text.trim()));
  const isState = (cell = '') => /^(?:\[.?\]|[✅⬜☐☑🔲])/u.test(cell) || stateOfPhrase(cell) !== undefined;
  const holdsStates = (column: number) => cells.filter((row) => isState(row[column])).length * 2 > cells.length;
  const titled = names.findIndex((name) => STATUS_COLUMN.test(name));
  const status = titled >= 0 ? titled : names.findIndex((_, column) => holdsStates(column));
  const id = names.findIndex((name) => ID_COLUMN.test(name));
  const width = (column: number) => cells.reduce((sum, row) => sum + (row[column]?.length ?? 0), 0);
  const isCounts = (column: number) =>
    cells.every((row) => /^[\W\d]*$/.test(row[column] ?? '') && /\d/.test(row[column] ?? ''));
  const others = [...names.keys()].filter(
    (column) => column !== status && column !== id && !isCounts(column) && !SIDE_COLUMN.test(names[column] ?? ''),
  );
  const named = (pattern: RegExp) => others.filter((column) => pattern.test(names[column] ?? ''));
  const [task] = named(TASK_COLUMN);
  // A legend, a tally, or a table of something else.
  const isLegend =
    names.some((name) => /^(?:meaning|symbol|count|total)$/i.test(name)) ||
    (status === 0 && names.length === 2 && task === undefined);
  const isOther = task === undefined && id < 0 && !isUnderOpen;
  if (isLegend || (status < 0 ? isOther : isCounts(status) && !cells[0]?.[status]?.includes('%'))) return [];
  const shown = [id, task ?? others[0] ?? -1, named(TITLE_COLUMN)[0] ?? -1].filter((column) => column >= 0);
  const columns = [...new Set(shown.length > 0 ? shown : others.toSorted((a, b) => width(b) - width(a)).slice(0, 1))];

  const isBold = ([first = '']: string[]) => first.startsWith('**');
  const areAllBold = cells.every(isBold);
  const saysOpen = cells.some((row) => stateOfPhrase(row[status] ?? '') === 'open');
  const form = task !== undefined || id >= 0 || saysOpen ? 'row' : 'sign';

  return cells.flatMap((row): Entry[] => {
    const text = oneLine(columns.map((column) => row[column]).join(' '), 300);
    const isSubtitle = row.length > 2 && row.filter(Boolean).length === 1 && text.startsWith('**');
    const isFiller = /^[—–-]$/.test(row[id] ?? '') && status < 0;
    if (!/[\p{L}\d]/u.test(text) || isSubtitle || isFiller) return [];
    const isStruck = columns.some((column) => row[column]?.startsWith('~~'));
    if (status < 0)
      return [{ text, form: 'plain', state: isStruck || row.join().includes('✅') ? 'closed' : undefined, inner: [] }];
    const state = isStruck ? 'closed' : (stateOfStatus(row[status] ?? '') ?? 'unknown');
    // A bold row among others may sum up those below it.
    const mayBeSum = state === 'open' && isBold(row) && !areAllBold;
    return [{ text, form, state: mayBeSum ? 'unknown' : state, inner: [] }];
  });
}
