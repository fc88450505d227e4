import type { Stats } from 'node:fs';
import { join } from 'node:path';
import type { System } from '../system/system.ts';
import type { Client } from './client.ts';
import { CLIENTS } from './clients.ts';

export interface ClientPlaces {
  folder: string;
  /** The file that holds the person's hooks. */
  settings: string;
  /** The folder of belay's plugin, if the client needs one. */
  plugin?: string;
}

export function placesOfClient({ env, places }: Pick<System, 'env' | 'places'>, client: Client): ClientPlaces {
  const { file, plugin } = client.settings;
  const folder = client.environment.folder(env, places.home);
  return { folder, settings: join(folder, file), plugin: plugin && join(folder, plugin.folder) };
}

/** The client that keeps the person's settings under this name. */
export function clientKeeping(name: string): Client | undefined {
  return CLIENTS.find(({ settings }) => settings.file === name || settings.others.includes(name));
}

/** The client whose settings a path in a project holds, if any. */
export function clientOfSettings(path: string): Client | undefined {
  return CLIENTS.find(({ settings }) =>
    Object.values(settings.inProject)
      .flat()
      .some((file) => path.endsWith(`/${file}`)),
  );
}

/** Whether a path in a project is one person's own, or something that a client keeps there while it runs. */
export function isClientsOwn(path: string): boolean {
  return CLIENTS.some(({ settings }) => settings.isItsOwn?.(path));
}

/** A client's sandbox puts empty read-only files in a project while a command runs. */
export function isPlaceholder(stats: Stats | undefined): boolean {
  return stats?.isFile() === true && stats.size === 0 && (stats.mode & 0o222) === 0;
}
