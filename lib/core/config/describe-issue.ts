import type * as v from 'valibot';
import { oneLine } from '../text/shape.ts';
import { suggest } from '../text/suggest.ts';
import { isPlainTable, shapeAt, type KeyPath } from './shape.ts';

const PLAIN_WORDS: Record<string, string> = {
  string: 'text in quotes',
  number: 'a number',
  boolean: 'true or false',
  Array: 'a list in [ ]',
  Object: 'a table',
};

/** One sentence for a person: the key, what was expected, and what they may have meant. */
export function describeIssue(issue: v.BaseIssue<unknown>): string {
  const path = (issue.path ?? []).map((item) => item.key);
  const key = nameOf(path);
  if (issue.expected === 'never') return describeUnknownKey(key, path);
  if (issue.kind === 'validation') return `${key} ${issue.message}.`;
  if (issue.input === undefined) return `${key} is missing.`;
  if (isPlainTable(issue.input) && shapeAt(path)?.item?.entries) return `${key} is a list of tables. Write [[${key}]].`;
  const expected = (issue.expected ?? '').replace(/^\(|\)$/g, '').split(' | ');
  const choices = expected.filter((choice) => choice.startsWith('"')).map((choice) => choice.slice(1, -1));
  const meant = typeof issue.input === 'string' && suggest(issue.input, choices);
  const wanted = expected.map((type) => PLAIN_WORDS[type] ?? type).join(' or ');
  return `${key} must be ${wanted}, not ${describeValue(issue.input)}.${meant ? ` Did you mean "${meant}"?` : ''}`;
}

export function describeFalseTable({ path, value }: { path: KeyPath; value: unknown }): string {
  return `${nameOf(path)} must be a table, not ${describeValue(value)}.`;
}

function nameOf(path: KeyPath): string {
  const parts = path.map((part) => (typeof part === 'number' ? `[${part + 1}]` : `.${String(part)}`));
  return oneLine(parts.join('').slice(1));
}

function describeValue(value: unknown): string | undefined {
  if (value instanceof Date) return 'a date';
  if (typeof value === 'object') return PLAIN_WORDS[Array.isArray(value) ? 'Array' : 'Object'];
  return oneLine(typeof value === 'number' ? String(value) : JSON.stringify(value), 60);
}

function describeUnknownKey(key: string, path: KeyPath): string {
  const name = String(path.at(-1));
  const siblings = keysAt(path.slice(0, -1));
  const meant = suggest(name, siblings);
  if (meant) return `${key} is not a setting. Did you mean "${meant}"?`;
  if (keysAt([]).includes(name)) return `${key} is not a setting. Move "${name}" above the first [table].`;
  const home = keysAt([]).find((tableName) => keysAt([tableName]).includes(name));
  return `${key} is not a setting. ${home ? `It belongs under [${home}].` : `Expected one of: ${siblings.join(', ')}.`}`;
}

function keysAt(path: KeyPath): string[] {
  return Object.keys(shapeAt(path)?.entries ?? {});
}
