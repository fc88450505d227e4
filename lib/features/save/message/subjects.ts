import { DEFAULT_PREFIX } from '../../../core/config/schema.ts';
import { summaryOf } from '../../../core/git/auto-commit.ts';
import type { TreeChange } from '../../../core/git/trees.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { oneLine } from '../../../core/text/shape.ts';
import { count } from '../../../core/text/units.ts';
import { commitLineOf, summaryOfClosing } from './closing-words.ts';

export interface SubjectSources {
  /** The agent's last words in the turn. */
  closing: string;
  changes: TreeChange[];
  /** The setting `commit.prefix`. */
  prefix: string;
  /** Follows the prefix, and says what kind of commit this is. */
  label?: string;
  /** The subjects of the repository's latest commits. */
  recent: string[];
}

/** "fix(cart): round totals" has the lead "fix(cart): " and the text "round totals". */
interface Parts {
  lead: string;
  type?: string;
  scope?: string;
  text: string;
}

const MOST_CANDIDATES = 8;
const LIMIT = 72;
const STRICT_LIMIT = 50;
const LEAD = /^([a-z]{1,12})(?:\(([^()]{1,30})\))?!?: /i;
/** Types that claim little and start no release, best first. */
const QUIET_TYPES = ['chore', 'refactor', 'build', 'style'];
/** Bots write these, in a style of their own. */
const ROUTINE_SCOPE = /^(?:deps|release)/;

/** Subjects to try, best first. The later ones are for a commit-msg hook that refuses the earlier. */
export function subjectsFor(sources: SubjectSources, hide = redact): string[] {
  const { changes, prefix, label = '' } = sources;
  // Redacted first, since a secret that was cut or changed in case is no longer recognised.
  const closing = hide(sources.closing);
  const clean = (text: string) => oneLine(hide(text));
  const line = label ? undefined : commitLineOf(closing);
  const written = line?.kind === 'subject' ? clean(line.subject) : undefined;
  const own = written === undefined ? undefined : partsOf(written, prefix);
  const describe = (room: number) =>
    [own?.text.replace(/\.$/, ''), label ? '' : summaryOfClosing(closing, room), summaryOf(changes, room)]
      .map((text) => clean(text ?? ''))
      .find((text) => text && text.length <= room && !text.endsWith('…')) ?? `update ${count(changes.length, 'file')}`;
  const compose = (lead: string, limit: number, style = (text: string) => text) =>
    lead + style(label + describe(limit - hide(lead).length - label.length));

  const needsPrefix = prefix !== DEFAULT_PREFIX && !written?.startsWith(prefix);
  const first = written === undefined ? compose(prefix, LIMIT) : `${needsPrefix ? prefix : ''}${written}`;

  const history = sources.recent
    .map((subject) => partsOf(subject))
    .filter(({ type, scope }) => type && !ROUTINE_SCOPE.test(scope ?? ''));
  const capitals = history.filter(({ text }) => /^\p{Lu}/u.test(text)).length > history.length / 2;
  const [usual, other] = capitals ? [capitalise, uncapitalise] : [uncapitalise, capitalise];
  const leads = [...new Set([(prefix === DEFAULT_PREFIX && own?.lead) || prefix, ...borrowedLeads(history, changes)])];
  // Each lead is tried in full, and then in the short, lower-case form that the strictest rules ask for.
  const variations = leads.flatMap((lead) => [
    compose(lead, LIMIT, usual),
    compose(lead, STRICT_LIMIT, (text) => usual(text.toLowerCase())),
  ]);
  const otherCase = leads.toReversed().map((lead) => compose(lead, STRICT_LIMIT, (text) => other(text.toLowerCase())));
  return [...new Set([first, ...variations, ...otherCase].map(clean))].slice(0, MOST_CANDIDATES);
}

/** A type that the repository uses, alone and with a scope: one that a changed path names, or else the commonest. */
function borrowedLeads(history: Parts[], changes: TreeChange[]): string[] {
  const types = byFrequency(history.map(({ type }) => type));
  const quiet = QUIET_TYPES.flatMap((name) => types.filter((type) => type.toLowerCase() === name));
  const type = quiet[0] ?? types[0] ?? 'chore';
  const scopes = byFrequency(history.map(({ scope }) => scope));
  const pathWords = new Set(changes.flatMap(({ path }) => path.toLowerCase().split(/[/.]/)));
  const scope = scopes.find((name) => pathWords.has(name.toLowerCase())) ?? scopes[0] ?? 'repo';
  return [`${type}: `, `${type}(${scope}): `];
}

function partsOf(subject: string, prefix = ''): Parts {
  if (prefix && subject.startsWith(prefix)) return { lead: prefix, text: subject.slice(prefix.length) };
  const [lead = '', type, scope] = LEAD.exec(subject) ?? [];
  return { lead, type, scope, text: subject.slice(lead.length) };
}

function byFrequency(values: (string | undefined)[]): string[] {
  const counts = new Map<string, number>();
  for (const value of values) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].toSorted(([, a], [, b]) => b - a).map(([value]) => value);
}

function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function uncapitalise(text: string): string {
  return text.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());
}
