import { findUserFile, foldersToSearch, readUserFile, shownPath } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { Problem } from '../../core/system/errors.ts';
import { MARKDOWN_LIMIT, withoutPastedDamage } from '../../core/text/markdown.ts';
import { joinLines, oneLine, printable } from '../../core/text/shape.ts';
import { count } from '../../core/text/units.ts';
import type { Section } from './sections.ts';
import { openTasks, type Reading } from './tasks/open-tasks.ts';

interface TaskFile extends Reading {
  name: string;
  text: string;
}

const USUAL_NAMES = ['QUEUE.md', 'TASKS.md', 'TODO.md'];
const MOST_UNCLEAR = 12;
const TITLE_OF_A_MANUAL =
  /^#+ .*\b(?:(?:job|message|priority|background|e?mail) queues?|queues? (?:system|api|architecture|guide|setup))\b/i;
const WORDS_OF_A_MANUAL =
  /\b(?:enqueue|dequeue|fifo|retries|redis|broker|consumer|producer|dead.letter|backoff|bullmq|celery|sqs|jobs)/gi;

export function queueSection(workspace: Workspace, folder: string): Section | undefined {
  const { queue } = workspace.config.context;
  const passedOver: TaskFile[] = [];
  for (const path of candidates(workspace, folder)) {
    const text = readUserFile(workspace, path, MARKDOWN_LIMIT);
    const file = { name: shownPath(workspace, path), text, ...openTasks(text) };
    if (!queue && documentsAQueue(file)) continue;
    if (!file.isGuess) return listed(file, passedOver);
    passedOver.push(file);
  }
  const [first, ...others] = passedOver;
  if (!first) return undefined;
  // Where every box is ticked, the file's beginning would show only finished work.
  const isWorthListing = first.lines.length > 0 || (first.usesBoxes && first.unclear.length > 0);
  return isWorthListing ? listed(first, others) : quoted(first);
}

/** The nearest first. */
function* candidates(workspace: Workspace, folder: string): Generator<string> {
  const { queue } = workspace.config.context;
  const folders = foldersToSearch(workspace, folder);
  if (queue) {
    const path = findUserFile(workspace, folders, [queue]);
    if (!path) throw new Problem(`context.queue names ${queue}, which does not exist.`);
    return yield path;
  }
  for (const dir of folders) {
    for (const name of USUAL_NAMES) {
      const path = findUserFile(workspace, [dir], [name]);
      if (path) yield path;
    }
  }
}

function documentsAQueue({ name, text, usesBoxes, doubt }: TaskFile): boolean {
  if (!/queue\.md$/i.test(name)) return false;
  const terms = new Set(text.toLowerCase().match(WORDS_OF_A_MANUAL)).size;
  if (TITLE_OF_A_MANUAL.test(text.trimStart())) return terms >= (usesBoxes ? 3 : 1);
  return !usesBoxes && terms >= (doubt ? 3 : 5);
}

function listed({ name, lines, unclear, total, doubt, overruled }: TaskFile, passedOver: TaskFile[]): Section {
  const body = joinLines([
    ...passedOver.map((file) => `(${file.name} may hold tasks too, but belay cannot tell which.)`),
    overruled > 0 && `(Not counted: ${count(overruled, 'unticked item')} under headings that say they are finished.)`,
    doubt && `(There may be more, and belay gives no count: ${doubt}.)`,
    lines.length > 0 ? lines.join('\n') : `Nothing in it is ${doubt ? 'marked as ' : ''}open.`,
    unclear.length > 0 && `belay cannot tell whether these are or hold open tasks:\n${unclearLines(unclear)}`,
  ]);
  const uncounted = lines.length > 0 ? 'Some open tasks' : 'Tasks';
  const title = `${total === undefined ? uncounted : count(total, 'open task')} in ${name}`;
  return { title, body, rest: `in ${name}` };
}

function unclearLines(items: string[]): string {
  const shown = items.slice(0, MOST_UNCLEAR).map((item) => `? ${oneLine(item, 120)}`);
  return joinLines([...shown, items.length > shown.length && `? and ${items.length - shown.length} more`]);
}

function quoted({ name, text, doubt }: TaskFile): Section {
  const beginning = printable(withoutPastedDamage(text).trim());
  const body = `belay cannot tell which tasks are open: ${doubt}. The file begins:\n\n${beginning}`;
  return { title: `Tasks in ${name}`, body, rest: `in ${name}` };
}
