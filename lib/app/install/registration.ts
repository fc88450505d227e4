import type { Client } from '../../core/host/client.ts';
import { entriesFile } from '../../core/host/entries.ts';
import { placesOfClient } from '../../core/host/places.ts';
import type { System } from '../../core/system/system.ts';
import { isWritable } from '../../core/system/write-whole.ts';
import { installPlugin, pluginFiles, removePlugin } from './plugin.ts';
import { planRegistration, planRemoval } from './settings.ts';
import type { InstallStep } from './step.ts';

// Registering with one client, and leaving it.

export interface Planned {
  steps: InstallStep[];
  /** What the person must do in belay's place. */
  problems: string[];
}

export function planJoining(system: System, client: Client): Planned[] {
  const { settings, plugin } = placesOfClient(system, client);
  const entries = unlessReadOnly(
    planRegistration(system, client),
    settings,
    `Add these entries where that file comes from, in place of any earlier ones of belay's:\n${entriesFile(client, 'settings')}`,
  );
  if (!plugin) return [entries];
  const files = Object.entries(pluginFiles(client)).map(([name, text]) => `${name}\n${text}`);
  return [unlessReadOnly(installPlugin(client, plugin), plugin, `Put these files there:\n${files.join('')}`), entries];
}

/** `declined` says that belay stays installed, and that a later install should leave this client alone. */
export function planLeaving(system: System, client: Client, declined: boolean): Planned {
  const { settings, plugin } = placesOfClient(system, client);
  const instead = `Remove belay's entries where that file comes from.${declined ? '' : ' Until then they do nothing.'}`;
  const { steps, problems } = unlessReadOnly(planRemoval(system, client, declined), settings, instead);
  return { steps: [...steps, ...(plugin ? removePlugin(client, plugin) : [])], problems };
}

/** Nix and some dotfiles tools make the client's files read-only, and the person must then make the change. */
function unlessReadOnly(steps: InstallStep[], path: string, instead: string): Planned {
  if (steps.length === 0 || isWritable(path)) return { steps, problems: [] };
  return { steps: [], problems: [`${path} is read-only. ${instead.trimEnd()}`] };
}
