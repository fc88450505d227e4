import { proseLines } from './closing-words.ts';

const QUOTED = /`[^`]{0,500}`|"[^"]{0,500}"|“[^“”]{0,500}”|(?<!\w)'(?:[^']|\b'\b){0,200}'(?!\w)/g;
const SENTENCE_END = /(?<=[.!?;])\s/;
const LONGEST_SENTENCE = 600;

/** An order starts its clause. With a subject before it, as in "hooks don't commit", it is a statement. */
const START = String.raw`(?:^\W*(?:\d+\) )?|[,:(–—] ?| - |\b(?:and|but|just|please|pls|so|then|also|now|ok|okay) )`;
const DONT = String.raw`(?:(?:you )?(?:do not|don'?t|must not|should not|shouldn't)|never|let's not|no need to|i (?:don'?t|do not) want (?:you )?to)`;
const GIT_VERB = String.raw`(?:git )?(?:push|stage|add|merge|deploy)(?:ing)?`;
const BEFORE_COMMIT = String.raw`(?:${GIT_VERB}(?:,? (?:or|and|nor) |, | ?/ ?)){0,3}(?:git |auto-?)?`;
const ALL_THE_WORK = String.raw`(?:anything|everything|it|this|that|them|(?:(?:the|these|this|your|any|my) )?(?:changes?|work|edits|code))`;
/** Any other object, as in "don't commit the lockfile", forbids only that. */
const END = String.raw`(?: ${ALL_THE_WORK})?(?:[.!;,:)]| ?[–—]|/push| - |\s*$| (?:yet|just|now|for now|right now|this time|at all|please|until|unless|before|without (?:asking|my)|or|nor|and|but|so|i|we|automatically|yourself|afterwards)\b)`;

const ORDERS = [
  String.raw`${START}${DONT} (?:yet )?${BEFORE_COMMIT}(?:commit|(?:make|create|do) (?:a|any) (?:git )?commits?)${END}`,
  String.raw`${START}no (?:git )?(?:commits?|committing)(?:[.!]?$|, | (?:yet|for now|please|until|this time|or push\w*)\b)`,
  String.raw`${START}(?:hold off(?: on)?|avoid|refrain from|skip) ${BEFORE_COMMIT}(?:committing|the commit)${END}`,
  String.raw`${START}(?:leave|keep) (?:all )?${ALL_THE_WORK} (?:uncommitt?ed|unstaged)\b`,
].map((source) => new RegExp(source));
const WITHOUT = new RegExp(String.raw`\bwithout ${BEFORE_COMMIT}(?:committ?ing|making (?:a|any) commits?)${END}`);
/** Marks a sentence that tells what happens, or what to do in some other case. */
const NARRATION = /\b(?:if|when|whenever|why|how|was|were|did|does|users?|they)\b|^(?:i|it|the) (?!want|need)/;
const CONDITION = /^\W*(?:why|how|what)\b|\bif\b.*commit/;

/** Whether the prompt plainly orders that nothing be committed. */
export function forbidsCommit(prompt: string): boolean {
  return proseLines(prompt)
    .filter((line) => !line.startsWith('>') && /commit|unstaged/i.test(line))
    .flatMap((line) => line.replaceAll('’', "'").replace(QUOTED, 'QUOTE').split(SENTENCE_END))
    .some((sentence) => sentence.length <= LONGEST_SENTENCE && isOrder(sentence));
}

function isOrder(sentence: string): boolean {
  const words = sentence.toLowerCase().replaceAll('*', '').replace(/\s+/g, ' ').trim();
  if (CONDITION.test(words)) return false;
  return ORDERS.some((order) => order.test(words)) || (WITHOUT.test(words) && !NARRATION.test(words));
}
