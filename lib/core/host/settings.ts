import { parse, printParseErrorCode, visit, type ParseError } from 'jsonc-parser';
import { Problem } from '../system/errors.ts';
import { readTextAsSaved } from '../system/files.ts';
import { adviceOnPasted } from '../text/pasted.ts';
import { CLIENTS } from './clients.ts';
import { groupsFor, type Settings } from './entries.ts';

export function readSettings(path: string): Settings {
  return parseSettings(readTextAsSaved(path) ?? '', path);
}

/** As strict as the clients, which ignore every hook in a file with a comment or a trailing comma. */
export function parseSettings(saved: string, path: string): Settings {
  const text = saved.replace(/^\uFEFF/, '');
  if (text.trim() === '') return {};
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (first) throw new Problem(`${path} is not valid JSON: ${describeError(text, first)}`);
  refuseRepeatedHooks(text, path);
  if (!isObject(settings)) throw new Problem(`${path} must hold a JSON object.`);
  if (settings.hooks !== undefined && !isObject(settings.hooks))
    throw new Problem(`${path}: "hooks" must be an object.`);
  for (const [event, groups] of Object.entries(settings.hooks ?? {})) {
    if (CLIENTS.some((client) => Object.hasOwn(groupsFor(client, 'settings'), event)) && !Array.isArray(groups))
      throw new Problem(`${path}: "hooks.${event}" must be a list.`);
  }
  return settings;
}

function describeError(text: string, { error, offset }: ParseError): string {
  const [before, after] = [text.slice(0, offset), text.slice(offset)];
  const usual = {
    'a comma before the closing bracket': before.trimEnd().endsWith(',') && /^[\]}]/.test(after),
    'a comment': /^\/[/*]/.test(after),
  };
  const cause = Object.entries(usual).find(([, fits]) => fits)?.[0];
  const general = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&');
  const line = before.split(/\r\n|\r|\n/).length;
  return `${cause ?? general.toLowerCase()} at line ${line}.${adviceOnPasted(after.split('\n', 1)[0])}`;
}

/** The client obeys only the last of two equal keys, while an edit would go into the first. */
function refuseRepeatedHooks(text: string, path: string): void {
  const seen = new Set<string>();
  visit(text, {
    onObjectProperty(name, _offset, _length, line, _column, parents) {
      const keys = [...parents(), name];
      if (keys[0] !== 'hooks') return;
      const place = JSON.stringify(keys);
      if (seen.has(place)) throw new Problem(`${path} has "${name}" a second time at line ${line + 1}. Merge the two.`);
      seen.add(place);
    },
  });
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
