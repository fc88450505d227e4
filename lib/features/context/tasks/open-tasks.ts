import { withoutEmphasis } from '../../../core/text/markdown.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { flatten, type Entry } from './entries.ts';
import { entriesIn, headingsIn, outlineOf, type Heading } from './outline.ts';

export interface Reading {
  /** The open tasks under their headings. */
  lines: string[];
  total: number;
  /** Unticked boxes that were left out, since what they stand under is finished. */
  overruled: number;
  /** Why the rest cannot be trusted. */
  doubt?: string;
  usesBoxes: boolean;
}

/** What a heading takes over from those above it. */
interface Above {
  title: string;
  role?: Heading['role'];
}

/** With a larger share of paragraphs and code, unmarked bullets are likely part of the text. */
const MOST_PROSE = 0.4;
/** Paragraphs longer than this say more than what the list below them is. */
const DESCRIPTION = 80;

export function openTasks(markdown: string): Reading {
  return new Reader(markdown).reading;
}

class Reader {
  readonly reading: Reading;
  /** The file marks its open tasks, so a bullet without a mark is by itself none. */
  readonly #marksOpen: boolean;
  readonly #usesHeadings: boolean;
  readonly #titles: string;
  readonly #isProse: boolean;
  #lastTitle = '';
  /** The forms in which open tasks were found. */
  readonly #forms = new Set<Entry['form'] | 'heading'>();
  /** The first heading with text that gave no task and is not known to be finished. */
  #unread: string | undefined;

  constructor(markdown: string) {
    const top = outlineOf(markdown);
    const [headings, entries] = [headingsIn(top), entriesIn(top)];
    const usesBoxes = entries.some(({ form }) => form === 'box');
    this.reading = { lines: [], total: 0, overruled: 0, usesBoxes };
    const marked = entries.filter(({ form }) => form !== 'plain');
    const open = marked.filter(({ state }) => state === 'open');
    this.#marksOpen = open.some(({ form }) => form !== 'sign') || open.length * 4 > entries.length;
    this.#usesHeadings = headings.some(({ role }) => role === 'task');
    this.#titles = headings.map(({ title }) => title).join('\n');
    const prose = headings.reduce((sum, heading) => sum + heading.prose, 0);
    this.#isProse = prose > Math.max(200, markdown.length * MOST_PROSE);
    this.#read(top, { title: '' });

    const isSettled =
      marked.some(({ form }) => form !== 'sign' || !this.#isProse) || headings.some(({ state }) => state === 'closed');
    const saysAnything =
      prose + entries.length > 0 || headings.some(({ depth, role }) => depth > 1 && role === 'other');
    if (this.reading.total === 0 && !isSettled && saysAnything) this.#doubt('it has no list of tasks');
    const hasOwnMarks = this.#marksOpen || (this.#usesHeadings && this.reading.total > 0);
    if (this.#unread && !hasOwnMarks) this.#doubt(`"${oneLine(this.#unread, 60)}" may hold tasks that have no mark`);
    if (this.#forms.has('heading') && (this.#forms.has('row') || this.#forms.has('sign')))
      this.#doubt('it may name the same tasks in several places');
    const written = markdown
      .replace(/^[ \t]*(```|~~~)[^]*?^[ \t]*\1|<!--[^]*?-->/gm, '')
      .match(/^[ \t>]*[-*+] \[ \] +\S/gm);
    if (!usesBoxes && written) this.#doubt('its boxes are not in a list');
  }

  #read(heading: Heading, above: Above): void {
    const { role, state, title, depth, below } = heading;
    if (role === 'sample') return;
    const boxes = entriesIn(heading).filter(({ form }) => form === 'box' || form === 'row');
    const unticked = boxes.filter((box) => box.state === 'open').length;
    if (state === 'closed' || (state === 'ticked' && unticked === 0)) {
      this.reading.overruled += unticked;
      // A finished phase may still have a part that is plainly not.
      for (const inner of below.filter((one) => one.state === 'open' && one.role !== 'other')) this.#read(inner, above);
      return;
    }
    const holdsTasks = below.flatMap(headingsIn).some((inner) => inner.role === 'task');
    const isDescribed = above.role === 'list' && role === 'other' && below.length === 0 && heading.entries.length === 0;
    const isTask = (role === 'task' && !holdsTasks) || isDescribed;
    if (isTask && unticked === 0) {
      if (state === 'unknown' && boxes.length === 0)
        this.#doubt(`it cannot read the status of "${oneLine(title, 60)}"`);
      if (boxes.length === 0 || state === 'open') this.#add('heading', above.title, title, '');
      return;
    }
    const here = { title: depth > 1 ? title : '', role: role === 'other' && above.role !== 'task' ? above.role : role };
    this.#readEntries(heading, here);
    for (const inner of below) this.#read(inner, here);
  }

  #readEntries({ entries, prose, role, below, title }: Heading, here: Above): void {
    const all = flatten(entries);
    const hasMarks = all.some(
      ({ form, state }) => form === 'box' || form === 'row' || (form === 'sign' && state === 'open'),
    );
    const isMarkedFile = this.#marksOpen || this.#usesHeadings || this.reading.usesBoxes;
    const isListed = isMarkedFile ? role === 'list' : here.role === 'list';
    const plainCounts =
      hasMarks && this.#marksOpen ? false : isListed || (here.role !== 'notes' && (hasMarks || !isMarkedFile));
    const before = this.reading.total;
    for (const entry of entries) this.#readEntry(entry, here.title, plainCounts, '');

    const hasUnmarked = entries.some((entry) => flatten([entry]).every(({ state }) => !state));
    const tookAny = this.reading.total > before;
    if (tookAny && hasUnmarked && plainCounts && !isListed) {
      if (this.#isProse) this.#doubt('it is mostly prose');
      // Bullets under a description may be the details of one task.
      if (role === 'other' && prose > DESCRIPTION) this.#doubt(`"${oneLine(title, 60)}" may be one task or several`);
    }
    if (tookAny || here.role === 'notes' || role === 'title') return;
    const isOnlyText = entries.length === 0 && below.length === 0 && prose > DESCRIPTION;
    if (hasUnmarked || isOnlyText) this.#unread ??= title;
  }

  #readEntry({ text, form, state, inner }: Entry, title: string, plainCounts: boolean, indent: string): void {
    const isAside =
      (form === 'sign' || form === 'plain') &&
      (this.reading.usesBoxes || this.#usesHeadings) &&
      !plainCounts &&
      !/^[⬜☐🔲]/u.test(text);
    // A table that sums up the headings names no task of its own.
    const isRepeat = form === 'row' && this.#isHeading(text);
    if (state === 'unknown' && !isAside && !isRepeat)
      this.#doubt(`it cannot read the status of "${oneLine(text, 60)}"`);
    const isGroup =
      form !== 'box' &&
      inner.length > 0 &&
      (isLabel(text) || inner.some((one) => one.form === 'box')) &&
      !inner.some(isField);
    const isOpen = form === 'plain' ? state !== 'closed' && plainCounts : state === 'open' && !isAside && !isRepeat;
    const isTask = isOpen && !isGroup;
    if (isTask) this.#add(form, title, text, indent);
    const isGroupOfTasks = isGroup && state !== 'closed';
    for (const one of isGroupOfTasks
      ? inner
      : inner.filter((each) => flatten([each]).some((deep) => deep.form === 'box'))) {
      this.#readEntry(one, title, plainCounts && isGroupOfTasks, isTask ? `${indent}  ` : indent);
    }
  }

  #isHeading(text: string): boolean {
    const [first = ''] = withoutEmphasis(text)
      .replace(/^\[/, '')
      .split(/[\s\]]/, 1);
    return this.#usesHeadings && /[A-Z].*\d/.test(first) && this.#titles.split(/[\s:[\]]+/).includes(first);
  }

  #add(form: Entry['form'] | 'heading', title: string, text: string, indent: string): void {
    this.#forms.add(form);
    if (title && title !== this.#lastTitle) this.reading.lines.push(`${oneLine(title)}:`);
    this.#lastTitle = title;
    this.reading.lines.push(`${indent}- ${oneLine(text, 300)}`);
    this.reading.total++;
  }

  #doubt(why: string): void {
    this.reading.doubt ??= why;
  }
}

/** Names the items below it, as "Backend:" does. */
function isLabel(text: string): boolean {
  const words = withoutEmphasis(text);
  return /^(?:\S+ ){0,2}\S+[:：]$|^(?:\w+ )?\w+$/.test(words);
}

function isField({ text }: Entry): boolean {
  return /^\w+(?: \w+)?: \S/.test(withoutEmphasis(text));
}
