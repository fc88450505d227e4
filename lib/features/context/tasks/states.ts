// The words and marks by which people say whether a task is open.
import { withoutEmphasis } from '../../../core/text/markdown.ts';

export type State = 'open' | 'closed';

const CLOSED = `done|completed?|finished|closed|archived?|shipped|cancell?ed|resolved|fixed|merged|implemented|released|
deployed|delivered|verified|accepted|passed|dropped|rejected|abandoned|obsolete|superseded|skipped|removed|duplicate|
won'?t ?(?:do|fix)|not (?:doing|planned|needed)|out of scope|n/a|erledigt|fertig|abgeschlossen|terminée?s?|fait|hech[oa]s?|
completa[dt][oa]s?|conclu[ií]d[oa]s?|feito|fatt[oa]|selesai|готово|сделано|выполнено|завершено|已?完成?|已取消|完了(?:済み)?|완료`;
const OPEN = `to[ _-]?dos?|open|pending|new|backlog|planned|planning|proposed|draft|ready|queued|next|up next|now|later|
someday|upcoming|future|remaining|outstanding|active|current|doing|wip|started|ongoing|underway|in[ _-]?progress|
in[ _-]flight|(?:in[ _-]|needs[ _-]|under )?review|testing|blocked|waiting|awaiting|on[ _-]hold|paused|parked|deferred|
postponed|partial(?:ly)?|incomplete|unfinished|not[ _-](?:yet )?(?:started|done|completed?|implemented|fixed)|missing|tbd|
offen|ouverte?|a[bp]i?ert[oa]|à faire|en cours|pendientes?|pendentes?|en (?:curso|progreso)|em andamento|a fazer|da fare|in corso|в работе|в процессе|
待[办辦]|待[开開]始|未[开開]始|未完成|进行中|未着手|進行中|未完了|대기|예정|진행 ?중`;
/** As a status these are clear, but as a heading or a label they mostly name a kind of work. */
const TOPIC = /^(?:testing|review|planning|draft|duplicate)\b/i;
const words = (list: string) => `(?:${list.replaceAll('\n', '')})`;
const THINGS = '(?: (?:tasks?|items?|work|issues?|bugs?|features?|list|steps?|up))?';
const WHEN = String.raw`(?:,? (?:(?:on|in) )?v?\d[\d./-]*| (?:today|so far|(?:this|last) \w+))?`;
const whole = (list: string) => new RegExp(`^(?:(?:recently|already|all|fully) )?${words(list)}${THINGS}${WHEN}$`, 'i');
const leading = (list: string) => new RegExp(`^${words(list)}(?![a-zа-я])`, 'i');
const [IS_CLOSED, IS_OPEN] = [whole(CLOSED), whole(OPEN)];
const [STARTS_CLOSED, STARTS_OPEN] = [leading(CLOSED), leading(OPEN)];

const TICK = /[✅✔✓√☑☒🗹]/u;
/** Coloured dots are left out: they mostly give a priority. */
const UNDONE = /[⬜☐□◻🔲🔳⏳⌛🚧🔄⏸🔜]/u;
const NOT_DONE_IN_A_STATUS = /[❌🔴🟡🟠🟨⚪⛔⚠📋○]/u;
const SHORTCODES: [RegExp, string][] = [
  [/:(?:white_check_mark|heavy_check_mark|ballot_box_with_check):/g, '✅'],
  [/:(?:white_large_square|black_square_button|construction|hourglass\w*):/g, '⬜'],
];
const STRUCK = /^(?:[\d.)\s]*)(?:~~|<(?:s|del|strike)>)/;
const BOX = /^\[([^\]]{0,20})\](?![([])\s*/u;
const SEPARATOR = /\s[-|/]+\s|-{2,}|\s[#@]|[—–:：()（）[\]]/;
const STATUS_LINE =
  /(?:^|[|·] )[-*+> \t]*(?:status|state|estado|stato|statut|статус|状态|[状狀]態|상태) ?[:：][ \t]*(.+)/im;

/** What a file's legend says that a character in a box means. */
export type Legend = Map<string, State>;

export function legendIn(markdown: string): Legend {
  const entries = markdown.matchAll(/\[([^\sxX\]])\][`*\s|=:—–-]*([^[\]`|,;·(\n—–]{3,20})(?=[[`|,;·(—–]|$)/gm);
  return new Map(
    [...entries].flatMap(([, mark = '', meaning = '']) => {
      const state = stateOfPhrase(meaning);
      return state ? [[mark, state] as const] : [];
    }),
  );
}

/** For a text that is a status and nothing else, such as "✅ Done" or "Completed tasks". */
export function stateOfPhrase(text: string): State | undefined {
  const phrase = bare(text);
  return IS_CLOSED.test(phrase) ? 'closed' : IS_OPEN.test(phrase) ? 'open' : undefined;
}

/** For a heading, or a label within a line. */
export function stateOfTitle(text: string): State | undefined {
  return TOPIC.test(bare(text)) ? undefined : stateOfPhrase(text);
}

/** For what follows "Status:", or stands in such a column. */
export function stateOfStatus(value: string): State | undefined {
  const text = withEmoji(withoutEmphasis(value));
  const phrase = bare(text.replace(/^\[[ xX]?\]/, ''));
  // "✅ Active" is as likely said of a service as of a task.
  if (STARTS_OPEN.test(phrase)) return TICK.test(text.slice(0, 2)) ? undefined : 'open';
  if (STARTS_CLOSED.test(phrase) || TICK.test(text) || /^(?:\[x\]|x$|yes$|100 ?%)/i.test(text)) return 'closed';
  const isUndone = UNDONE.test(text) || NOT_DONE_IN_A_STATUS.test(text) || /^(?:\[.?\]|no$|\d+ ?%|[-—–]?$)/i.test(text);
  return isUndone ? 'open' : undefined;
}

export function statusIn(text: string): string | undefined {
  return STATUS_LINE.exec(withoutEmphasis(text))?.[1];
}

export interface Mark {
  state: State;
  /** A `tick` is a check mark before the text, which may be no more than decoration. */
  kind: 'box' | 'tick' | 'sign';
  /** The text, less a box that says nothing more than that it is open. */
  text: string;
  /** `[-]` is cancelled to some tools, and under way to others. */
  isAmbiguous?: boolean;
}

/** How one line, an item or a heading, says of itself that it is open or not. */
export function markOf(line: string, legend: Legend): Mark | undefined {
  const text = withEmoji(line);
  const [box = '', inBox] = BOX.exec(text.replace(/^[*`]+(\[[^\]]*\])[*`]+/, '$1')) ?? [];
  const boxed = inBox === undefined ? undefined : stateOfBox(inBox.trim(), legend);
  if (boxed) {
    const rest = text.slice(text.indexOf(']') + 1).replace(/^[*`]*\s+/, '');
    const isStruck = /^~~.*~~(?:\s*[(—–-].*)?$/.test(rest);
    const shown = inBox?.trim() ? `${box.trim()} ${rest}` : rest;
    const isAmbiguous = inBox === '-' && !legend.has(inBox);
    return { state: isStruck ? 'closed' : boxed, kind: 'box', text: shown, isAmbiguous };
  }
  const plain = withoutEmphasis(text);
  const state = STRUCK.test(plain) ? 'closed' : (stateOfLabel(plain) ?? (UNDONE.test(plain) ? 'open' : undefined));
  if (state) return { state, kind: 'sign', text };
  const tick = plain.search(TICK);
  return tick < 0 ? undefined : { state: 'closed', kind: /\p{L}/u.test(plain.slice(0, tick)) ? 'sign' : 'tick', text };
}

function stateOfBox(content: string, legend: Legend): State | undefined {
  if (content === '') return 'open';
  if (legend.has(content)) return legend.get(content);
  if (/^[x×]$/i.test(content) || TICK.test(content)) return 'closed';
  // `[1]` is a footnote and `[P]` a tag, but `[~]`, `[/]` and `[🚧]` are work under way.
  const phrase = content.split(/[:,(]/, 1).join('');
  return stateOfPhrase(phrase) ?? (/^[^\p{L}\d]+$/u.test(content) ? 'open' : undefined);
}

/** "DONE: cart", "Cart (done)", "Phase 1 ✅ Complete" and "Cart DONE", but not "Complete the cart". */
function stateOfLabel(text: string): State | undefined {
  const pieces = text.split(new RegExp(`${SEPARATOR.source}|${TICK.source}`, 'u')).filter((piece) => bare(piece));
  const shouted = /[a-z\d]/.test(text) ? /^(?:DONE|TODO|WIP)\b|(?<=[a-z\d] )[A-Z ]{4,}$/.exec(text)?.[0] : undefined;
  const afterNumber = /^\W*\w+ [\d.]+ (\w+)\W*$/.exec(text)?.[1];
  const states = [pieces.at(-1), pieces[0], shouted, afterNumber].map((piece) => piece && stateOfTitle(piece));
  // In "Review: the cart ✅" the tick has the last word.
  return states.includes('closed')
    ? 'closed'
    : states.includes('open') && !TICK.test(text.slice(3))
      ? 'open'
      : undefined;
}

function withEmoji(text: string): string {
  return SHORTCODES.reduce((result, [code, emoji]) => result.replace(code, emoji), text);
}

/** Without the numbering, emoji and punctuation around it. */
export function bare(text: string): string {
  return text.replace(/^[^\p{L}]+|(?<=[\p{L}\d])[^\p{L}\d]+$/gu, '').replaceAll('’', "'");
}
