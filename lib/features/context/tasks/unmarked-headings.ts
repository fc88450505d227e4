// Finds the headings that are tasks although no box, status or ID says so.
import { areMostlyActions, isAction } from './actions.ts';
import { entriesIn, headingsIn, type Heading } from './outline.ts';

const NUMBER = /^\W*\d+(?:[.)、:]|\.\d)/;
/** Two words, or as much in a script without spaces. */
const PHRASE = /\p{L}.* .*\p{L}|[\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}]{4}/u;
const SENTENCE = 30;
const DESCRIPTION = 100;

export function markTaskHeadings(top: Heading): void {
  if (entriesIn(top).some(({ form, state }) => form === 'box' && state === 'open')) return;
  markRecords(top);
  const headings = unfinishedIn(top);
  const showsTasks = ({ role, entries }: Heading) =>
    role === 'task' || entries.some(({ form }) => form === 'box' || form === 'row');
  if (headings.some(showsTasks)) return;
  for (const heading of likeliestLevel(headings)) heading.role = 'likely task';
}

/** Headings whose bullets have the same labels are filled-in forms, in whatever language: each is one task. */
function markRecords({ below }: Heading): void {
  const labelsOf = ({ entries }: Heading) => entries.map(({ text }) => /^([^:：]{1,24})[:：]/.exec(text)?.[1]);
  const shapes = below
    .map(labelsOf)
    .map((labels) => labels.length > 1 && labels.every(Boolean) && labels.slice(0, 2).join());
  for (const [index, heading] of below.entries()) {
    const shape = shapes[index];
    if (heading.role === 'other' && shape && shapes.indexOf(shape) !== shapes.lastIndexOf(shape)) heading.role = 'task';
    markRecords(heading);
  }
}

function unfinishedIn(heading: Heading): Heading[] {
  const isOver = heading.state === 'closed' || heading.role === 'sample';
  return isOver ? [] : [heading, ...heading.below.flatMap(unfinishedIn)];
}

/** Of the levels on which most headings read as tasks, the one with the most. */
function likeliestLevel(headings: Heading[]): Heading[] {
  // A title that recurs, such as "Proposed fix", names a part of each task.
  const uses = new Map<string, number>();
  for (const { title } of headings) uses.set(title, (uses.get(title) ?? 0) + 1);
  const levels = [1, 2, 3, 4, 5, 6].map((level) => {
    const peers = headings.filter(({ depth, title }) => depth === level && uses.get(title) === 1);
    const unnamed = peers.filter(({ role }) => role === 'other');
    const tasks = unnamed.filter(readsAsTask);
    // Beside a "To do" with items, the other headings are about something else.
    const hasList = peers.some(({ role, entries }) => role === 'list' && entries.length > 0);
    const holdsNumbered = unnamed.some(({ below }) => below.some(({ title }) => NUMBER.test(title)));
    const isLevel = !holdsNumbered && tasks.length > 1 && tasks.length * 2 > unnamed.length;
    return isLevel && (!hasList || tasks.every(({ title }) => NUMBER.test(title))) ? unnamed : [];
  });
  return levels.reduce((best, level) => (level.length > best.length ? level : best));
}

function readsAsTask(heading: Heading): boolean {
  const { title, entries, state } = heading;
  if (isAction(title) || (state === 'open' && !areMostlyActions(entries))) return true;
  const isDescribed = headingsIn(heading).some(({ prose }) => prose > SENTENCE);
  if (NUMBER.test(title)) return isDescribed || !areMostlyActions(entries);
  return PHRASE.test(title) && heading.prose > (areMostlyActions(entries) ? DESCRIPTION : SENTENCE);
}
