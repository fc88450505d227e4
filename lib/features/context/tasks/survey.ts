// Sorts all that a task file holds into open tasks, what is surely none, and what is left over.
import { withoutEmphasis } from '../../../core/text/markdown.ts';
import { joinLines } from '../../../core/text/shape.ts';
import { areMostlyActions, isAction } from './actions.ts';
import { flatten, type Entry } from './entries.ts';
import { entriesIn, headingsIn, type Heading } from './outline.ts';

export interface Task {
  form: 'boxes' | 'tables' | 'bullets' | 'headings';
  /** Of the heading above it. */
  title: string;
  text: string;
  indent: string;
  /** Neither a mark nor the heading above it calls it a task. */
  guessed: boolean;
}

export interface Survey {
  tasks: Task[];
  /** Headings and items that could be open tasks, but were not taken as such. */
  leftOver: string[];
  /** Among the tasks, but perhaps not open. */
  mayBeFinished: string[];
  overruled: number;
  /** The length of all that is no list or table. */
  prose: number;
  usesBoxes: boolean;
  /** Boxes or headings are its form, beside which an emoji or a word such as "Next:" proves little. */
  hasFirmForm: boolean;
  isEmpty: boolean;
  hasFinished: boolean;
}

/** What a heading takes over from those above it. */
interface Place {
  title: string;
  role?: Heading['role'];
}

/** What a bullet without a mark is in its place. */
type Unmarked = 'task' | 'guess' | 'left over' | 'detail';

const FORMS = { box: 'boxes', row: 'tables', sign: 'bullets', plain: 'bullets' } as const;
const DRAWN_BOX = /^[⬜☐🔲]/u;
/** Paragraphs longer than this say more than what the list below them is. */
const DESCRIPTION = 80;

export function surveyOf(top: Heading): Survey {
  return new Surveyor(top).survey;
}

class Surveyor {
  readonly survey: Survey;
  /** The file has its own way to show a task, so a bullet without a mark is by itself none. */
  readonly #hasOwnForm: boolean;
  readonly #hasOpenBoxes: boolean;
  readonly #hasFinishedRows: boolean;
  /** The words in the titles of tasks. */
  readonly #ids: Set<string>;

  constructor(top: Heading) {
    const [headings, entries] = [headingsIn(top), entriesIn(top)];
    const usesBoxes = entries.some(({ form }) => form === 'box');
    const open = entries.filter(({ form, state }) => form !== 'plain' && state === 'open');
    const titles = headings.filter(({ role }) => role === 'task').map(({ title }) => title);
    const prose = headings.reduce((sum, heading) => sum + heading.prose, 0);
    const hasFirmForm = usesBoxes || titles.length > 0;
    this.#hasOwnForm = hasFirmForm || open.some(({ form }) => form === 'row') || open.length * 4 > entries.length;
    this.#hasOpenBoxes = open.some(({ form }) => form === 'box');
    this.#hasFinishedRows = entries.some(({ form, state }) => form === 'row' && state === 'closed');
    this.#ids = new Set(titles.flatMap((title) => title.split(/[\s:[\]]+/)));
    const isEmpty = prose + entries.length === 0 && headings.every(onlyNames);
    const hasFinished = [...headings, ...entries].some(({ state }) => state === 'closed');
    this.survey = {
      tasks: [],
      leftOver: [],
      mayBeFinished: [],
      overruled: 0,
      prose,
      usesBoxes,
      hasFirmForm,
      isEmpty,
      hasFinished,
    };
    this.#read(top, { title: '' });
  }

  #read(heading: Heading, above: Place): void {
    const { role, state, title, below } = heading;
    if (role === 'sample') return;
    const steps = entriesIn(heading).filter(({ form }) => form === 'box' || form === 'row');
    const unticked = steps.filter((step) => step.state === 'open').length;
    if (state === 'closed' || (state === 'ticked' && unticked === 0)) {
      this.#readFinished(heading, above);
      return;
    }
    const holdsTasks = below.flatMap(headingsIn).some((inner) => inner.role === 'task');
    const isDescribed = above.role === 'list' && role === 'other' && below.length === 0 && heading.entries.length === 0;
    if (((role === 'task' && !holdsTasks) || role === 'likely task' || isDescribed) && unticked === 0) {
      if (state === 'open' || steps.length === 0) this.#readTask(heading, above);
      return;
    }
    const inherits = role === 'other' || (above.role === 'task' && role === 'notes');
    const here = { title: role === 'title' ? '' : title, role: inherits ? above.role : role };
    this.#readEntries(heading, here);
    for (const inner of below) this.#read(inner, holdsTasks && role === 'task' ? { title: here.title } : here);
  }

  #readFinished({ title, entries, below }: Heading, above: Place): void {
    const items = flatten(entries);
    const unticked = items.filter(({ form, state }) => (form === 'box' || form === 'row') && state === 'open');
    // Who ticked the others left these open on purpose, whatever the heading says.
    if (unticked.length > 0 && items.some(({ state }) => state === 'closed')) {
      for (const entry of entries) this.#readEntry(entry, title, 'detail', '');
      for (const { text } of unticked) this.survey.mayBeFinished.push(text);
    } else this.survey.overruled += unticked.length;
    for (const inner of below.filter(({ role }) => role !== 'sample')) {
      // A finished phase may still have a part that is plainly not.
      if (inner.state === 'open' && inner.role !== 'other') this.#read(inner, above);
      else this.#readFinished(inner, above);
    }
  }

  #readTask(heading: Heading, above: Place): void {
    const { state, title } = heading;
    const guessed = heading.role === 'likely task';
    // Without a status of its own, it may be finished by what a table or its own text says.
    const mayBeDone = this.#hasFinishedRows || entriesIn(heading).some((entry) => entry.state === 'closed');
    const isUnsure = state === 'unknown' || (!state && mayBeDone);
    // Under "Remaining", a status in free words tells how far the task has got.
    if (isUnsure && above.role !== 'list') return void this.survey.leftOver.push(title);
    this.survey.tasks.push({ form: 'headings', title: above.title, text: title, indent: '', guessed });
    if (isUnsure) this.survey.mayBeFinished.push(title);
  }

  #readEntries(heading: Heading, here: Place): void {
    const { entries, prose, lines, role, below, title, state } = heading;
    const unmarked = this.#unmarkedIn(heading, here);
    const before = this.survey.tasks.length;
    for (const entry of entries) this.#readEntry(entry, here.title, unmarked, '');
    if (unmarked === 'detail') return;

    const isOnlyText = entries.length === 0 && below.length === 0 && role !== 'title';
    // Beside empty boxes, a paragraph is a remark unless its heading announces tasks.
    const textCounts =
      role === 'list' ? prose > DESCRIPTION / 2 : state === 'open' || (prose > 0 && !this.#hasOpenBoxes);
    // Bullets may be the details of one task: under a description, number, status or short item, or if labels recur.
    const labels = entries.filter(isField).map(({ text }) => text.split(':', 1).join(''));
    const mayBeDetails =
      new Set(labels).size < labels.length ||
      new Set(entries.map(({ isNumbered }) => Boolean(isNumbered))).size > 1 ||
      (role === 'other' && (prose > DESCRIPTION || state !== undefined || /^\W*\d+[.)]/.test(title))) ||
      (entries.some((entry) => isGroup(entry) && !/[:：]\W*$/.test(entry.text)) && !entries.every(isGroup));
    const found = this.survey.tasks.slice(before);
    const hasGuessed = found.some(({ guessed }) => guessed);
    const hasTaskInText = lines.some((line) => (isAction(line) || isJotting(line)) && !/[:：]\W*$/.test(line));
    const hasOnlyTextLeft = role === 'list' && entries.length > 0 && found.length === 0 && !this.#hasOpenBoxes;
    if (((isOnlyText || hasOnlyTextLeft) && textCounts) || (hasGuessed && (mayBeDetails || hasTaskInText)))
      this.survey.leftOver.push(joinLines([title, lines[0] ?? entries[0]?.text], ': '));
  }

  #unmarkedIn({ role, entries, prose }: Heading, here: Place): Unmarked {
    // Where any bullet may be a task, "Architecture" is as likely an area of work as a note.
    if (here.role === 'notes' && !this.#hasOwnForm && areMostlyActions(entries)) return 'left over';
    if (here.role === 'notes' || here.role === 'task') return 'detail';
    const marksOpen = flatten(entries).some(({ form, state }) => form !== 'plain' && state === 'open');
    // Beside boxes, "Target: 30 ms" describes them.
    const unboxed = entries.filter(({ form }) => form !== 'box');
    if (unboxed.length < entries.length && unboxed.length > 0 && unboxed.every(isField)) return 'detail';
    if (this.#hasOwnForm) return role === 'list' && !marksOpen ? 'task' : 'left over';
    return role === 'list' && prose <= DESCRIPTION ? 'task' : 'guess';
  }

  #readEntry(entry: Entry, title: string, unmarked: Unmarked, indent: string): void {
    const { text, form, state, inner } = entry;
    const kind = isGroup(entry) ? 'detail' : this.#kindOf(entry, unmarked);
    if (kind === 'left over') this.survey.leftOver.push(text);
    const isTask = kind === 'task' || kind === 'guess';
    const shape = DRAWN_BOX.test(text) && this.survey.usesBoxes ? 'boxes' : FORMS[form];
    if (isTask) this.survey.tasks.push({ form: shape, title, text, indent, guessed: kind === 'guess' });
    if (isTask && entry.mayBeFinished) this.survey.mayBeFinished.push(text);
    const within = isGroup(entry) && state !== 'closed' && !holdsBoxes(entry) ? unmarked : 'detail';
    if (within === 'detail' && !holdsBoxes(entry)) return;
    for (const one of inner) this.#readEntry(one, title, within, isTask ? `${indent}  ` : indent);
  }

  #kindOf({ text, form, state }: Entry, unmarked: Unmarked): Unmarked {
    if (state === 'closed' || (form === 'row' && this.#repeatsHeading(text))) return 'detail';
    if (form === 'box' || form === 'row' || DRAWN_BOX.test(text)) return state === 'open' ? 'task' : 'left over';
    if (state === 'unknown' && unmarked !== 'detail') return 'left over';
    return form === 'sign' && !this.survey.hasFirmForm && unmarked === 'left over' ? 'task' : unmarked;
  }

  #repeatsHeading(text: string): boolean {
    const [first = ''] = withoutEmphasis(text)
      .replace(/^\[/, '')
      .split(/[\s\]]/, 1);
    return /[A-Z].*\d/.test(first) && this.#ids.has(first);
  }
}

/** Any other heading with nothing under it may itself be the task. */
function onlyNames({ role, title }: Heading): boolean {
  return role === 'title' ? title.length <= DESCRIPTION && !isAction(title) : role !== 'other';
}

/** Only names the items below it, as "Backend:" does. */
function isGroup(entry: Entry): boolean {
  const { text, form, inner } = entry;
  const isLabel = /^(?:\S+ ){0,2}\S+[:：]$|^(?:\w+ )?\w+$/.test(withoutEmphasis(text));
  return (
    form !== 'box' &&
    (holdsBoxes(entry) || (isLabel && !entry.isNumbered && !isAction(text) && inner.length > 0 && !inner.some(isField)))
  );
}

function holdsBoxes({ inner }: Entry): boolean {
  return flatten(inner).some(({ form }) => form === 'box');
}

/** Several words without a full stop. */
function isJotting(line: string): boolean {
  return /^\p{L}+ \p{L}+ .*[\p{L}\d]\s*$/u.test(line) && line.length < DESCRIPTION / 2;
}

function isField({ text }: Entry): boolean {
  return /^\w+(?: \w+)?: \S/.test(withoutEmphasis(text));
}
