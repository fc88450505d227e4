import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pluginFiles } from '../../core/host/settings.ts';
import { Problem } from '../../core/system/errors.ts';
import { listFolder, readStored } from '../../core/system/files.ts';
import type { Places } from '../../core/system/system.ts';
import { writeWhole } from '../../core/system/write-whole.ts';
import type { InstallStep } from './step.ts';

export function installPlugin({ plugin }: Places): InstallStep[] {
  const changed = outdatedPluginFiles(plugin);
  if (changed.length === 0) return [];
  if (listFolder(plugin).length > 0 && !isOurs(plugin))
    throw new Problem(
      `${plugin} holds files that belay did not install. Nothing was changed. Move them, then try again.`,
    );
  const make = () => {
    for (const [name, text] of changed) writeWhole(join(plugin, name), text);
  };
  return [{ what: 'register newer hooks in', path: plugin, make }];
}

export function removePlugin({ plugin }: Places): InstallStep[] {
  return isOurs(plugin) ? [{ what: 'remove', path: plugin, make: () => rmSync(plugin, { recursive: true }) }] : [];
}

export function outdatedPluginFiles(plugin: string): [name: string, text: string][] {
  return Object.entries(pluginFiles()).filter(([name, text]) => readStored(join(plugin, name)) !== text);
}

function isOurs(plugin: string): boolean {
  const names = listFolder(plugin);
  const ours = new Set(Object.keys(pluginFiles()).map((name) => name.split('/')[0]));
  return names.length > 0 && names.every((name) => ours.has(name));
}
