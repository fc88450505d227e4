import type { Tokens } from 'marked';
import { findUserFile, foldersToSearch, readUserFile, shownPath } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { Problem } from '../../core/system/errors.ts';
import { itemsWithin, MARKDOWN_LIMIT, partsBelow, partsOf } from '../../core/text/markdown.ts';
import { oneLine } from '../../core/text/shape.ts';
import { count } from '../../core/text/units.ts';
import type { Section } from './sections.ts';

const USUAL_NAMES = ['QUEUE.md', 'TASKS.md', 'TODO.md'];
const FINISHED = /^\W*(?:recently )?(?:done|completed?|finished|closed|archived?|shipped|cancell?ed)\b/i;
/** Markdown knows only `[ ]` and `[x]`. People also write `[]`, and `[~]` or `[/]` for work under way. */
const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])\s+\[(.?)\](?!\()\s*/u;
const TICKED = /^[x✓✔-]$/i;

export function queueSection(workspace: Workspace, folder: string): Section | undefined {
  const { queue } = workspace.config.context;
  const path = findUserFile(workspace, foldersToSearch(workspace, folder), queue ? [queue] : USUAL_NAMES);
  if (queue && !path) throw new Problem(`context.queue names ${queue}, which does not exist.`);
  if (!path) return undefined;
  const name = shownPath(workspace, path);
  const { lines, total } = openTasks(readUserFile(workspace, path, MARKDOWN_LIMIT));
  const body = total > 0 ? lines.join('\n') : 'No list item in it is open.';
  return { title: `${count(total, 'open task')} in ${name}`, body, rest: `in ${name}` };
}

/** Under their headings. In a file without checkboxes, every item is open unless it is struck out or filed as done. */
export function openTasks(markdown: string): { lines: string[]; total: number } {
  const parts = partsOf(markdown);
  const finished = new Set(
    parts.flatMap((part, index) => (FINISHED.test(part.title) ? [part, ...partsBelow(parts, index)] : [])),
  );
  const usesBoxes = parts.some(({ items }) => items.some(holdsCheckbox));
  const groups = parts.map((part) => ({
    heading: part.depth > 1 ? [`${oneLine(part.title)}:`] : [],
    tasks: part.items.flatMap((item) => (usesBoxes ? unticked(item, '') : finished.has(part) ? [] : plainTask(item))),
  }));
  return {
    lines: groups.flatMap(({ heading, tasks }) => (tasks.length > 0 ? [...heading, ...tasks] : [])),
    total: groups.reduce((sum, { tasks }) => sum + tasks.length, 0),
  };
}

function holdsCheckbox(item: Tokens.ListItem): boolean {
  return CHECKBOX.test(item.raw) || itemsWithin(item).some(holdsCheckbox);
}

function unticked(item: Tokens.ListItem, indent: string): string[] {
  const mark = CHECKBOX.exec(item.raw)?.[1];
  const isOpen = mark !== undefined && !TICKED.test(mark);
  const own = isOpen ? [`${indent}- ${mark.trim() && `[${mark}] `}${summaryOf(item.raw.replace(CHECKBOX, ''))}`] : [];
  return [...own, ...itemsWithin(item).flatMap((inner) => unticked(inner, isOpen ? `${indent}  ` : indent))];
}

function plainTask({ text }: Tokens.ListItem): string[] {
  return text.trim() && !text.startsWith('~~') ? [`- ${summaryOf(text)}`] : [];
}

/** The item's first paragraph, without the lists inside it. */
function summaryOf(text: string): string {
  return oneLine(text.split(/\n[ \t]*(?:\n|[-*+]\s|\d+[.)]\s)/, 1).join(''), 300);
}
