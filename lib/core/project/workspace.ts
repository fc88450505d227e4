import { join } from 'node:path';
import { combineLayers, CONFIG_LIMIT, parseLayer, type Layer } from '../config/parse.ts';
import { loadPersonal } from '../config/personal.ts';
import type { Config } from '../config/schema.ts';
import { messageOf } from '../system/errors.ts';
import { isFile, readText } from '../system/files.ts';
import type { Places, System } from '../system/system.ts';
import type { Project } from './project.ts';
import { CONFIG_FILES, readRegistration, type Approved, type ConfigFile, type Registration } from './registry.ts';

/** A project with the configuration that is in force there. */
export interface Workspace extends System {
  project: Project;
  config: Config;
}

type Folders = Pick<Project, 'root' | 'dir'>;

const combined = new WeakMap<Layer, Map<string, Config>>();

export function openWorkspace(system: System, project: Project): Workspace {
  return { ...system, project, config: configOf(system.places, project.root, project.dir) };
}

/** The same object for as long as nothing changes, so callers may key caches on it. */
export function configOf(places: Places, root: string, dir = root): Config {
  const personal = loadPersonal(places);
  const registration = readRegistration(places, root);
  const [approved, allowed = []] = [inForce(registration, { root, dir }), registration?.allowed];
  const texts = CONFIG_FILES.map((file) => approved[file] ?? '');
  if (texts.every((text) => text === '') && allowed.length === 0) return personal.config;

  const known = combined.get(personal.layer) ?? new Map<string, Config>();
  const key = [...texts, ...allowed].join('\0');
  const lifted = { guard: { rules: Object.fromEntries(allowed.map((id) => [id, 'off'])) } };
  const config =
    known.get(key) ??
    combineLayers([
      personal.layer,
      ...CONFIG_FILES.map((file) => parseLayer(approved[file] ?? '', file, 'project')),
      lifted,
    ]);
  combined.set(personal.layer, known.set(key, config));
  return config;
}

/** A linked worktree lacks files that git does not track, so the main worktree's stand in. */
export function configPath({ root, dir }: Folders, file: ConfigFile): string {
  return isFile(join(dir, file)) ? join(dir, file) : join(root, file);
}

/** The one to name in advice: the local file, where the project has only that. */
export function fileToEdit(project: Folders): ConfigFile {
  return CONFIG_FILES.find((file) => isFile(configPath(project, file))) ?? CONFIG_FILES[0];
}

export function readConfigFile(project: Folders, file: ConfigFile): string | undefined {
  return readText(configPath(project, file), CONFIG_LIMIT);
}

/** The approved copies that are in force: a linked worktree's own, until it has caught up with the project's. */
export function approvedFor(places: Places, project: Folders): Approved {
  return inForce(readRegistration(places, project.root), project);
}

function inForce(registration: Registration | undefined, project: Folders): Approved {
  const { approved = {}, worktrees } = registration ?? {};
  const own = worktrees?.[project.dir];
  return own && CONFIG_FILES.some((file) => !holds(project, file, approved[file])) ? own : approved;
}

/** The files that differ from their approved copies, and so do not count yet. */
export function awaitingTrust(places: Places, project: Project): ConfigFile[] {
  const approved = approvedFor(places, project);
  const earlier = project.dir === project.root ? [] : (readRegistration(places, project.root)?.earlier ?? []);
  return CONFIG_FILES.filter((file) => ![approved[file], ...earlier].some((text) => holds(project, file, text)));
}

/** A configuration file of the project's of which no version has been approved. */
export function neverApproved(places: Places, project: Project): ConfigFile | undefined {
  const approved = approvedFor(places, project);
  return CONFIG_FILES.find(
    (file) => project.optedIn && approved[file] === undefined && isFile(configPath(project, file)),
  );
}

/** What is wrong with a file, which then cannot be approved as it is. */
export function mistakeIn(project: Project, file: ConfigFile): string | undefined {
  try {
    parseLayer(readConfigFile(project, file) ?? '', file, 'project');
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** A line for each file that awaits trust. */
export function describeUntrusted(places: Places, project: Project): string[] {
  return awaitingTrust(places, project).map((file) => {
    const mistake = mistakeIn(project, file);
    return mistake
      ? `${mistake} Its changes do not count until you correct that and run: belay trust`
      : `${file} has changes that are not approved, so they do not count yet. Review them with: belay trust`;
  });
}

function holds(project: Folders, file: ConfigFile, text: string | undefined): boolean {
  try {
    return readConfigFile(project, file) === text;
  } catch {
    // What cannot be read is not what was approved.
    return false;
  }
}
