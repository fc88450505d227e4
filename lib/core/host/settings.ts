import { parse, printParseErrorCode, visit, type ParseError } from 'jsonc-parser';
import { Problem } from '../system/errors.ts';
import { readTextAsSaved } from '../system/files.ts';
import { adviceOnPasted } from '../text/pasted.ts';
import { eventsIn, REGISTRATIONS, type EventName } from './events.ts';

export interface HookHandler {
  type?: unknown;
  command?: unknown;
  args?: string[];
  [key: string]: unknown;
}

export interface HookGroup {
  matcher?: unknown;
  hooks?: HookHandler[];
}

export interface Settings {
  hooks?: Record<string, HookGroup[]>;
  [key: string]: unknown;
}

/** The same bytes on every machine. It sources the launcher, which saves a process, and does nothing without it. */
export function commandFor(event: EventName): string {
  return `belay="\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/belay/launch.sh"; [ -r "$belay" ] || exit 0; set -- ${event}; . "$belay"`;
}

export function groupFor(event: EventName): HookGroup {
  const { matcher, timeout } = REGISTRATIONS[event];
  return { ...(matcher && { matcher }), hooks: [{ type: 'command', command: commandFor(event), timeout }] };
}

/** belay's entries for the settings or for its plugin, as a whole file of either. */
export function entriesFor(place: 'settings' | 'plugin'): string {
  const hooks = Object.fromEntries(eventsIn(place).map((event) => [event, [groupFor(event)]]));
  return `${JSON.stringify({ hooks }, null, 2)}\n`;
}

/** The files of belay's plugin, by their paths in its folder. */
export function pluginFiles(): Record<string, string> {
  const manifest = { name: 'belay', description: "belay's hooks for events that older clients do not know" };
  return {
    '.gitignore': '*\n',
    '.claude-plugin/plugin.json': `${JSON.stringify(manifest, null, 2)}\n`,
    'hooks/hooks.json': entriesFor('plugin'),
  };
}

export function isOurHandler(handler: HookHandler | null): boolean {
  return typeof handler?.command === 'string' && handler.command.includes('/hooks/belay/launch.sh');
}

export function handlersOf(groups: unknown): HookHandler[] {
  return (Array.isArray(groups) ? groups : []).flatMap((group) => (Array.isArray(group?.hooks) ? group.hooks : []));
}

export function readSettings(path: string): Settings {
  return parseSettings(readTextAsSaved(path) ?? '', path);
}

/** As strict as the client, which ignores every hook in a file with a comment or a trailing comma. */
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
    if (event in REGISTRATIONS && !Array.isArray(groups))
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
