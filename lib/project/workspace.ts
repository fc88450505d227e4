import { join } from 'node:path';
import { combineLayers, CONFIG_LIMIT, parseLayer, type Layer } from '../config/parse.ts';
import { loadPersonal } from '../config/personal.ts';
import type { Config } from '../config/schema.ts';
import { isFile, readText } from '../system/files.ts';
import type { Places, System } from '../system/system.ts';
import type { Project } from './project.ts';
import { CONFIG_FILES, readApproved, type ConfigFile } from './registry.ts';

/** A project with the configuration that is in force there. */
export interface Workspace extends System {
  project: Project;
  config: Config;
}

const combined = new WeakMap<Layer, Map<string, Config>>();

export function openWorkspace(system: System, project: Project): Workspace {
  return { ...system, project, config: configOf(system.places, project.root) };
}

/** The same object for as long as nothing changes, so callers may key caches on it. */
export function configOf(places: Places, root: string): Config {
  const personal = loadPersonal(places);
  const approved = readApproved(places, root) ?? {};
  const texts = CONFIG_FILES.map((file) => approved[file] ?? '');
  if (texts.every((text) => text === '')) return personal.config;

  const known = combined.get(personal.layer) ?? new Map<string, Config>();
  const key = texts.join('\0');
  const config =
    known.get(key) ??
    combineLayers([personal.layer, ...CONFIG_FILES.map((file) => parseLayer(approved[file] ?? '', file, 'project'))]);
  combined.set(personal.layer, known.set(key, config));
  return config;
}

/** A linked worktree lacks files that git does not track, so the main worktree's stand in. */
export function configPath({ root, dir }: Project, file: ConfigFile): string {
  return isFile(join(dir, file)) ? join(dir, file) : join(root, file);
}

export function readConfigFile(project: Project, file: ConfigFile): string | undefined {
  return readText(configPath(project, file), CONFIG_LIMIT);
}

/** The files that differ from their approved copies, and so do not count yet. */
export function awaitingTrust(places: Places, project: Project): ConfigFile[] {
  const approved = readApproved(places, project.root) ?? {};
  return CONFIG_FILES.filter((file) => {
    try {
      return readConfigFile(project, file) !== approved[file];
    } catch {
      // What cannot be read is not what was approved. `belay trust` names the cause.
      return true;
    }
  });
}
