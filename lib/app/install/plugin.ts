import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Client } from '../../core/host/client.ts';
import { entriesFile } from '../../core/host/entries.ts';
import { Problem } from '../../core/system/errors.ts';
import { listFolder, readStored } from '../../core/system/files.ts';
import { writeWhole } from '../../core/system/write-whole.ts';
import type { InstallStep } from './step.ts';

export function installPlugin(client: Client, folder: string): InstallStep[] {
  const changed = outdatedPluginFiles(client, folder);
  if (changed.length === 0) return [];
  if (listFolder(folder).length > 0 && !holdsPlugin(client, folder))
    throw new Problem(
      `${folder} holds files that belay did not install. Nothing was changed. Move them, then try again.`,
    );
  const make = () => {
    for (const [name, text] of changed) writeWhole(join(folder, name), text);
  };
  return [{ what: 'register newer hooks in', path: folder, make }];
}

export function removePlugin(client: Client, folder: string): InstallStep[] {
  return holdsPlugin(client, folder)
    ? [{ what: 'remove', path: folder, make: () => rmSync(folder, { recursive: true }) }]
    : [];
}

/** By their paths in its folder. */
export function pluginFiles(client: Client): Record<string, string> {
  return client.settings.plugin?.files(entriesFile(client, 'plugin')) ?? {};
}

export function outdatedPluginFiles(client: Client, folder: string): [name: string, text: string][] {
  return Object.entries(allFiles(client)).filter(([name, text]) => readStored(join(folder, name)) !== text);
}

/** It holds belay's plugin and nothing else. */
export function holdsPlugin(client: Client, folder: string): boolean {
  const names = listFolder(folder);
  const ours = new Set(Object.keys(allFiles(client)).map((name) => name.split('/')[0]));
  return names.length > 0 && names.every((name) => ours.has(name));
}

function allFiles(client: Client): Record<string, string> {
  return { '.gitignore': '*\n', ...pluginFiles(client) };
}
