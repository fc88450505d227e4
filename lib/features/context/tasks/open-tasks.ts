// Whether what was found in a task file can be counted.
import { withoutPastedDamage } from '../../../core/text/markdown.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { areMostlyActions, isAction } from './actions.ts';
import { outlineOf } from './outline.ts';
import { surveyOf, type Survey, type Task } from './survey.ts';
import { markTaskHeadings } from './unmarked-headings.ts';

export interface Reading {
  /** The open tasks under their headings. With a doubt, only those that are marked or read as such. */
  lines: string[];
  /** Headings and items that may be open tasks too. */
  unclear: string[];
  /** Never given with a doubt. */
  total?: number;
  /** Why the lines may not be all, or cannot be counted. */
  doubt?: string;
  /** Unticked boxes that were left out, since what they stand under is finished. */
  overruled: number;
  usesBoxes: boolean;
  /** There is a doubt, and the file itself calls none of the lines open. */
  isGuess: boolean;
}

/** With a larger share of paragraphs and code, unmarked bullets are likely part of the text. */
const MOST_PROSE = 0.4;
const INTRODUCTION = 200;
const NOT_SHOWN = /^[ \t]*(```|~~~)[^]*?^[ \t]*\1|<!--[^]*?-->|`[^`\n]*`/gm;
const EMPTY_BOX = /(?:[-*+]|\d[.)]) \[ \] +\S/;
const BOX_OF_AN_ITEM = /^[ \t]*(?:[-*+]|\d+[.)]) \[ \]/gm;

export function openTasks(markdown: string): Reading {
  const text = withoutPastedDamage(markdown);
  const top = outlineOf(text);
  markTaskHeadings(top);
  const survey = surveyOf(top);
  const { tasks, leftOver, overruled, usesBoxes } = survey;
  const doubt = doubtAbout(survey, text);
  const isGuess = doubt !== undefined && tasks.every(({ guessed }) => guessed);
  // In doubt, unmarked bullets are listed only if they read as things to do.
  const loose = tasks.filter(isLoose);
  const unlisted = new Set(doubt && !areMostlyActions(loose) ? loose : []);
  const listed = tasks.filter((task) => !unlisted.has(task));
  const unclear = [...leftOver, ...[...unlisted].map((task) => task.text)];
  const reading = { lines: linesOf(listed), unclear, overruled, usesBoxes, isGuess };
  const unsure = doubt ?? doubtAboutCount(survey);
  return unsure ? { ...reading, doubt: unsure } : { ...reading, total: tasks.length };
}

function isLoose({ guessed, form }: Task): boolean {
  return guessed && form === 'bullets';
}

/** Nothing is missing from the list, but some of it may be no open task. */
function doubtAboutCount({ tasks, mayBeFinished: [unsure] }: Survey): string | undefined {
  if (unsure) return `"${oneLine(unsure, 60)}" may be finished`;
  const loose = tasks.filter(isLoose);
  const titles = new Set(loose.filter(({ text }) => isAction(text)).map(({ title }) => title));
  const described = loose.find(({ title }) => title && !titles.has(title));
  return described && `the bullets under "${oneLine(described.title, 60)}" may describe one task`;
}

function isInferred({ guessed, form }: Task): boolean {
  return guessed && form === 'headings';
}

/** A count needs all open tasks in one form, and nothing left over that could be another. */
function doubtAbout(survey: Survey, text: string): string | undefined {
  const { tasks, leftOver, usesBoxes, prose, isEmpty, hasFinished } = survey;
  if (tasks.some(isInferred)) return 'its headings read as tasks, but nothing marks them as open';
  const isProse = prose > Math.max(INTRODUCTION, text.length * MOST_PROSE);
  const restsOnLittle = tasks.some(({ guessed }) => guessed) || (tasks.length === 0 && !survey.hasFirmForm);
  if (isProse && restsOnLittle) return 'it is mostly prose';
  if (leftOver[0] !== undefined) return `"${oneLine(leftOver[0], 60)}" may be or hold other tasks`;
  const forms = new Set(tasks.map(({ form }) => form));
  if (forms.size > 1) return `it mixes ${[...forms].join(' and ')}, which may name the same tasks`;
  if (hasUnreadBox(text, usesBoxes)) return 'it has boxes outside its lists';
  return tasks.length === 0 && !isEmpty && !hasFinished ? 'it has no list of tasks' : undefined;
}

/** Such as one in a quote, or in the middle of a line whose line ends were lost. */
function hasUnreadBox(text: string, usesBoxes: boolean): boolean {
  const shown = text.replace(NOT_SHOWN, 'code');
  return EMPTY_BOX.test(usesBoxes ? shown.replace(BOX_OF_AN_ITEM, '') : shown);
}

function linesOf(tasks: Task[]): string[] {
  return tasks.flatMap(({ title, text, indent }, index) => [
    ...(title && title !== tasks[index - 1]?.title ? [`${oneLine(title).replace(/[:：]$/, '')}:`] : []),
    `${indent}- ${oneLine(text, 300)}`,
  ]);
}
