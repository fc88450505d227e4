import { resolve } from 'node:path';
import { writeLauncherTable } from '../../../core/project/launcher-table.ts';
import { findProject } from '../../../core/project/project.ts';
import { listedProjects, unregister } from '../../../core/project/registry.ts';
import { Problem } from '../../../core/system/errors.ts';
import { realPath, statOf } from '../../../core/system/files.ts';
import { withTilde } from '../../../core/system/paths.ts';
import type { Command } from '../command.ts';

export const forget: Command = {
  usage: 'forget [project]',
  summary: 'opt a project out, and leave its files as they are',
  example: 'belay forget ~/code/shop',
  run({ cwd, places }, [folder = '.']) {
    const path = resolve(cwd, folder);
    const root = findProject(places, path)?.root;
    if (!root) return { text: `${withTilde(path, places)} is not opted in.`, data: { project: path, optedIn: false } };
    // A deleted project is forgotten by its own name, but a mistyped name must not opt out the project around it.
    if (!statOf(path) && realPath(path) !== root) throw new Problem(`${path} is not a folder.`);
    unregister(places, root);
    writeLauncherTable(places);
    const optedIn = listedProjects(places).includes(root);
    const name = withTilde(root, places);
    const text = optedIn
      ? `${name} is still opted in. Remove it from "projects" in ${withTilde(places.personalConfig, places)}.`
      : `Opted out: ${name}`;
    return { text, data: { project: root, optedIn }, failed: optedIn };
  },
};
