import type * as v from 'valibot';
import { oneLine } from '../text/shape.ts';
import { suggest } from '../text/suggest.ts';
import { configSchema } from './schema.ts';

/** The parts of a valibot schema that say what lies inside it. */
interface Shape {
  entries?: Record<string, Shape>;
  item?: Shape;
  wrapped?: Shape;
}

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
  const key = oneLine(
    path.reduce<string>(
      (name, part) => (typeof part === 'number' ? `${name}[${part + 1}]` : `${name}${name && '.'}${String(part)}`),
      '',
    ),
  );
  if (issue.expected === 'never') return describeUnknownKey(key, path);
  if (issue.kind === 'validation') return `${key} ${issue.message}.`;
  if (issue.input === undefined) return `${key} is missing.`;
  const expected = (issue.expected ?? '').replace(/^\(|\)$/g, '').split(' | ');
  return `${key} must be ${expected.map(inPlainWords).join(' or ')}, not ${oneLine(inPlainWords(issue.received), 60)}.`;
}

function describeUnknownKey(key: string, path: unknown[]): string {
  const name = String(path.at(-1));
  const siblings = keysAt(path.slice(0, -1));
  const meant = suggest(name, siblings);
  if (meant) return `${key} is not a setting. Did you mean "${meant}"?`;
  if (keysAt([]).includes(name)) return `${key} is not a setting. Move "${name}" above the first [table].`;
  const home = keysAt([]).find((tableName) => keysAt([tableName]).includes(name));
  return `${key} is not a setting. ${home ? `It belongs under [${home}].` : `Expected one of: ${siblings.join(', ')}.`}`;
}

function keysAt(path: unknown[]): string[] {
  let shape: Shape | undefined = configSchema as Shape;
  for (const part of path) {
    shape = typeof part === 'number' ? shape?.item : shape?.entries?.[String(part)];
    shape = shape?.wrapped ?? shape;
  }
  return Object.keys(shape?.entries ?? {});
}

function inPlainWords(type: string): string {
  return PLAIN_WORDS[type] ?? type;
}
