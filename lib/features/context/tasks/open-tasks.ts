// Whether what was found in a task file can be counted.
import { oneLine } from '../../../core/text/shape.ts';
import { outlineOf } from './outline.ts';
import { surveyOf, type Survey, type Task } from './survey.ts';

export interface Reading {
  /** The open tasks under their headings. With a doubt, only those that the file itself calls open. */
  lines: string[];
  /** Never given with a doubt. */
  total?: number;
  /** Why the lines may not be all, or cannot be counted. */
  doubt?: string;
  /** Unticked boxes that were left out, since what they stand under is finished. */
  overruled: number;
  usesBoxes: boolean;
}

/** With a larger share of paragraphs and code, unmarked bullets are likely part of the text. */
const MOST_PROSE = 0.4;
const INTRODUCTION = 200;
const NOT_SHOWN = /^[ \t]*(```|~~~)[^]*?^[ \t]*\1|<!--[^]*?-->/gm;
const EMPTY_BOX = /^[ \t>]*(?:[-*+]|\d+[.)]) \[ \] +\S/m;

export function openTasks(markdown: string): Reading {
  const survey = surveyOf(outlineOf(markdown));
  const { tasks, overruled, usesBoxes } = survey;
  const doubt = doubtAbout(survey, markdown);
  return doubt
    ? { lines: linesOf(tasks.filter(({ guessed }) => !guessed)), doubt, overruled, usesBoxes }
    : { lines: linesOf(tasks), total: tasks.length, overruled, usesBoxes };
}

/** A count needs all open tasks in one form, and nothing left over that could be another. */
function doubtAbout(survey: Survey, text: string): string | undefined {
  const { tasks, leftOver, usesBoxes, prose, isEmpty, hasFinished } = survey;
  const isProse = prose > Math.max(INTRODUCTION, text.length * MOST_PROSE);
  if (isProse && tasks.some(({ guessed }) => guessed)) return 'it is mostly prose';
  if (leftOver[0] !== undefined) return `"${oneLine(leftOver[0], 60)}" may be or hold other tasks`;
  const forms = new Set(tasks.map(({ form }) => form));
  if (forms.size > 1) return `it mixes ${[...forms].join(' and ')}, which may name the same tasks`;
  if (!usesBoxes && EMPTY_BOX.test(text.replace(NOT_SHOWN, ''))) return 'it has boxes outside its lists';
  return tasks.length === 0 && !isEmpty && !hasFinished ? 'it has no list of tasks' : undefined;
}

function linesOf(tasks: Task[]): string[] {
  return tasks.flatMap(({ title, text, indent }, index) => [
    ...(title && title !== tasks[index - 1]?.title ? [`${oneLine(title)}:`] : []),
    `${indent}- ${oneLine(text, 300)}`,
  ]);
}
