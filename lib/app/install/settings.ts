import { copyFileSync, rmSync } from 'node:fs';
import type { Client } from '../../core/host/client.ts';
import { CLIENTS, DEFAULT_CLIENT } from '../../core/host/clients.ts';
import { isOurHandler } from '../../core/host/entries.ts';
import { placesOfClient } from '../../core/host/places.ts';
import { parseSettings } from '../../core/host/settings.ts';
import { recordOf } from '../../core/state/store.ts';
import { messageOf, Problem, unless } from '../../core/system/errors.ts';
import { lstatOf, readStored, readTextAsSaved, statOf } from '../../core/system/files.ts';
import { findOnPath } from '../../core/system/paths.ts';
import type { System } from '../../core/system/system.ts';
import { writeWhole } from '../../core/system/write-whole.ts';
import { holdsPlugin } from './plugin.ts';
import { withOurEntries, withoutOurEntries } from './settings-edit.ts';
import type { InstallStep } from './step.ts';

interface Original {
  /** The file before belay was first registered in it. Null when there was none. */
  text: string | null;
  /** The person took belay out of just this client. */
  declined?: true;
}

export function planRegistration(system: System, client: Client): InstallStep[] {
  const { settings } = placesOfClient(system, client);
  const before = readChecked(settings);
  const after = withOurEntries(client, before ?? '');
  if (after === before) return [];
  const make = () => {
    const isFirst = before === undefined || withoutOurEntries(before) === before;
    if (isFirst) originalOf(system, client).write({ text: before ?? null });
    write(settings, after);
  };
  return [...backup(settings, before), { what: 'register hooks in', path: settings, make }];
}

export function planRemoval(system: System, client: Client, declined: boolean): InstallStep[] {
  const { settings } = placesOfClient(system, client);
  const before = mentionsBelay(settings) ? readChecked(settings) : undefined;
  if (before === undefined || withoutOurEntries(before) === before) return [];
  // If nothing else has changed since, the original comes back byte for byte.
  const original = originalOf(system, client).read();
  const isUnchanged = original && withOurEntries(client, original.text ?? '') === before;
  const after = isUnchanged ? original.text : withoutOurEntries(before);
  const make = () => {
    if (after === null && !lstatOf(settings)?.isSymbolicLink()) rmSync(settings);
    else write(settings, after ?? '{}\n');
    if (declined) originalOf(system, client).write({ text: after, declined });
  };
  return [{ what: 'unregister hooks in', path: settings, make }];
}

/** Those that belay has been registered with, even if their files have been damaged since. */
export function servedClients(system: System): Client[] {
  return CLIENTS.filter((client) => {
    const { settings, plugin } = placesOfClient(system, client);
    return mentionsBelay(settings) || (plugin !== undefined && holdsPlugin(client, plugin));
  });
}

/** The default client, and any other that is on this machine, unless the person took belay out of it. */
export function wantedClients(system: System): Client[] {
  const served = servedClients(system);
  const isFound = (client: Client) =>
    client === DEFAULT_CLIENT ||
    findOnPath(client.command, system.env) ||
    statOf(placesOfClient(system, client).folder);
  return CLIENTS.filter(
    (client) => served.includes(client) || (isFound(client) && !originalOf(system, client).read()?.declined),
  );
}

function mentionsBelay(settings: string): boolean {
  return isOurHandler({ command: unless(['EACCES', 'EISDIR'], () => readStored(settings)) });
}

function readChecked(settings: string): string | undefined {
  try {
    const text = readTextAsSaved(settings);
    if (text === undefined && lstatOf(settings))
      throw new Problem(`${settings} is a link to a file that does not exist.`);
    parseSettings(text ?? '', settings);
    return text;
  } catch (error) {
    throw new Problem(`${messageOf(error)} Nothing was changed. Fix that, then try again.`);
  }
}

function backup(settings: string, text: string | undefined): InstallStep[] {
  if (text === undefined) return [];
  for (let number = 1; ; number++) {
    const path = `${settings}.belay-backup${number > 1 ? `-${number}` : ''}`;
    if (!lstatOf(path)) return [{ what: 'keep a backup in', path, make: () => copyFileSync(settings, path) }];
    if (readTextAsSaved(path) === text) return [];
  }
}

function write(settings: string, text: string): void {
  parseSettings(text, `The edited ${settings}`);
  writeWhole(settings, text);
}

function originalOf(system: System, client: Client) {
  return recordOf<Original>(system, 'originalSettings', { name: client === DEFAULT_CLIENT ? '' : `-${client.id}` });
}
