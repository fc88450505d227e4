import { parse as parseToml, TomlError } from 'smol-toml';
import * as v from 'valibot';
import { Problem } from '../system/errors.ts';
import { adviceOnPasted } from '../text/pasted.ts';
import { MEGABYTE } from '../text/units.ts';
import { describeFalseTable, describeIssue } from './describe-issue.ts';
import { configSchema, PERSONAL_KEYS, type Config } from './schema.ts';
import { falseTables, isPlainTable } from './shape.ts';

export const CONFIG_LIMIT = MEGABYTE;

/** What one file says, checked but without defaults. */
export type Layer = Record<string, unknown>;

export function parseLayer(text: string, file: string, kind: 'personal' | 'project'): Layer {
  const layer = parseSyntax(text, file);
  const mistakes = falseTables(layer).map(describeFalseTable);
  if (mistakes.length === 0) mistakes.push(...(v.safeParse(configSchema, layer).issues ?? []).map(describeIssue));
  for (const key of kind === 'project' ? PERSONAL_KEYS : []) {
    if (valueAt(layer, key) !== undefined) mistakes.push(`${key} belongs in the personal ~/.claude/belay.toml.`);
  }
  if (mistakes.length > 0) throw new Problem(`${file}: ${mistakes.slice(0, 5).join(' ')}`);
  return layer;
}

/** Later layers win key by key, except that `[[tables]]` add up. */
export function combineLayers(layers: Layer[]): Config {
  return v.parse(configSchema, layers.reduce(merge, {}));
}

function parseSyntax(text: string, file: string): Layer {
  try {
    return parseToml(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    const line = text.split('\n')[error.line - 1] ?? '';
    const isSecondHeader = cause?.includes('redefine') && /^\s*\[[\w.]+\]/.test(line);
    const advice = isSecondHeader
      ? ` Put its keys under the first ${/\[.*?\]/.exec(line)?.[0]}.`
      : adviceOnPasted(line);
    throw new Problem(`${file}, line ${error.line}: ${cause}.${advice}`);
  }
}

function merge(below: Layer, above: Layer): Layer {
  const merged = { ...below };
  for (const [key, value] of Object.entries(above)) {
    const earlier = below[key];
    if (isPlainTable(earlier) && isPlainTable(value)) merged[key] = merge(earlier, value);
    else if (Array.isArray(earlier) && Array.isArray(value) && isPlainTable(value[0]))
      merged[key] = [...earlier, ...value];
    else merged[key] = value;
  }
  return merged;
}

function valueAt(layer: Layer, key: string): unknown {
  return key.split('.').reduce<unknown>((value, name) => (isPlainTable(value) ? value[name] : undefined), layer);
}
