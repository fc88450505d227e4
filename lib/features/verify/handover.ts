import { isAttended } from '../../core/host/client.ts';
import type { Events } from '../../core/host/events.ts';
import type { System } from '../../core/system/system.ts';
import { withoutCommitLine } from '../../core/text/commit-line.ts';

/** A Stop, less the agent's message, which is never stored. */
export interface StopSigns {
  subagentsWorking: boolean;
  onlyAsks: boolean;
  planning?: boolean;
}

const DID =
  'implemented|fixed|added|finished|completed|updated|created|refactored|removed|deleted|renamed|changed|made|wrote|' +
  'written|rewrote|moved|replaced|migrated|applied|resolved|built|switched|converted|bumped|upgraded|extracted|set up';

const CLAIMS_WORK = new RegExp(
  [
    String.raw`^\W*(?:all )?(?:${DID}|done|set|ready|summary)\b`,
    String.raw`\b(?:I|we)(?:['’]ve| have)? (?:\w+ly |also |now |just )?(?:${DID})\b`,
    String.raw`(?:\b(?:is|are|been|all)|['’](?:s|m)) (?:now |all )?(?:${DID}|done|complete|ready|in place|green)\b`,
    String.raw`\b(?:tests?|checks?|build|suite|everything) (?:now |all |is |are )*pass`,
    String.raw`\bnow (?:\w+s|work|pass)\b|\bworks now\b|\bshould (?:fix|do) it\b`,
  ].join('|'),
  'i',
);
const OFFERS_NEXT_STEP =
  /\b(?:I|me to) (?:\w+ )?(?:commit|push|merge|deploy|ship)\b|\b(?:open|create|raise) (?:a|the) (?:PR|pull request)|anything else/i;
const OFFERS_MORE = /\b(?:like|want) me to\b|\blet me know\b/i;
const LIST_ITEM = /^\s*(?:[-*•]|\(?\w{1,2}[.)])\s/;
/** Enough of each end of a message to tell, however long it is. */
const READ_LIMIT = 4000;

export function isHandover(event: Events['Stop'], system: System): boolean {
  return !isMidWork(signsOf(event), isAttended(system));
}

export function signsOf({ subagentsWorking, lastMessage, planning }: Events['Stop']): StopSigns {
  return { subagentsWorking, onlyAsks: onlyAsks(lastMessage), planning };
}

/** Subagents are at work, the agent cannot edit in plan mode, or it waits for the person's answer. */
export function isMidWork({ subagentsWorking, planning, onlyAsks }: StopSigns, attended: boolean): boolean {
  return Boolean(subagentsWorking || planning || (attended && onlyAsks));
}

/** Ends in a question that is more than an offer to go on. */
export function leavesQuestion(message: string): boolean {
  return readMessage(message).questions.some((line) => !OFFERS_NEXT_STEP.test(line) && !OFFERS_MORE.test(line));
}

/** Ends in a question, and neither claims finished work nor offers to ship it. */
function onlyAsks(message: string): boolean {
  const { lines, questions } = readMessage(message);
  if (questions.length === 0) return false;
  const sentences = lines.flatMap((line) => line.split(/(?<=[.!?;:—])\s+/));
  return !sentences.some((sentence) =>
    isQuestion(sentence) ? OFFERS_NEXT_STEP.test(sentence) : CLAIMS_WORK.test(sentence),
  );
}

/** Its lines of prose, and those that close it with a question, which a list of choices may follow. */
function readMessage(message: string): { lines: string[]; questions: string[] } {
  const ends = message.length > 2 * READ_LIMIT ? [message.slice(0, READ_LIMIT), message.slice(-READ_LIMIT)] : [message];
  const prose = ends.join('\n').replace(/```[^]*?```|`[^`\n]*`/g, 'code');
  const lines = withoutCommitLine(prose)
    .split('\n')
    .filter((line) => line.trim());
  const lastParagraph = lines.findLastIndex((line) => !LIST_ITEM.test(line));
  return { lines, questions: lines.slice(Math.max(0, lastParagraph)).filter(isQuestion) };
}

function isQuestion(text: string): boolean {
  return /\?(?![\w=])|？/.test(text);
}
