// belay's entries in a client's file of hooks. The clients share its format.
import type { Client } from './client.ts';
import { EVENT_NAMES, type EventName } from './events.ts';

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

export type Place = 'settings' | 'plugin';

/** The same bytes on every machine and in every version. It does nothing without the launcher. */
export function commandFor(client: Client, event: EventName): string {
  const launch = (...words: string[]) =>
    `belay="\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/belay/launch.sh"; [ -r "$belay" ] || exit 0; set -- ${words.join(' ')}; . "$belay"`;
  return client.settings.command(launch, event);
}

/** By the client's name for each event. */
export function groupsFor(client: Client, place: Place): Record<string, HookGroup[]> {
  const groups: Record<string, HookGroup[]> = {};
  for (const event of EVENT_NAMES) {
    const registration = client.events[event];
    if (!registration || (registration.inPlugin ? 'plugin' : 'settings') !== place) continue;
    const { matcher, onlyCounted, timeout, as = event } = registration;
    const handler = { type: 'command', command: commandFor(client, event), timeout };
    groups[as] = [
      { ...(matcher && { matcher }), hooks: [handler] },
      ...(onlyCounted ? [{ matcher: onlyCounted, hooks: [{ ...handler, async: true }] }] : []),
    ];
  }
  return groups;
}

/** A whole file that holds only belay's entries. */
export function entriesFile(client: Client, place: Place): string {
  return `${JSON.stringify({ hooks: groupsFor(client, place) }, null, 2)}\n`;
}

export function isOurHandler(handler: HookHandler | null): boolean {
  return typeof handler?.command === 'string' && handler.command.includes('/hooks/belay/launch.sh');
}

export function handlersOf(groups: unknown): HookHandler[] {
  return (Array.isArray(groups) ? groups : []).flatMap((group) => (Array.isArray(group?.hooks) ? group.hooks : []));
}

/** Each of belay's handlers, with all that decides when it runs and with its position. */
export function ourHandlersIn(settings?: Settings): { entry: string; position: string }[] {
  return Object.entries(settings?.hooks ?? {}).flatMap(([event, groups]) =>
    [groups]
      .flat()
      .flatMap((group, index) =>
        handlersOf([group]).flatMap((handler, inGroup) =>
          isOurHandler(handler)
            ? { entry: JSON.stringify([event, group.matcher, handler]), position: `${event} ${index} ${inGroup}` }
            : [],
        ),
      ),
  );
}

/** `after` is undefined for a file that is no longer valid. */
export function harmToEntries(before?: Settings, after?: Settings): string | null {
  const kept = new Set(ourHandlersIn(after).map(({ entry }) => entry));
  if (ourHandlersIn(before).every(({ entry }) => kept.has(entry))) return null;
  return after ? "remove or alter belay's hooks" : 'leave invalid JSON, which switches its hooks off';
}

export function parseIfValid(text: string): Settings | undefined {
  try {
    return Object(JSON.parse(text.replace(/^\uFEFF/, '')));
  } catch {
    return undefined;
  }
}
