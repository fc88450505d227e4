import { copyFileSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { listFolder, lstatOf, statOf } from '../../core/system/files.ts';
import { withTilde } from '../../core/system/paths.ts';
import { programFile } from '../../core/system/program.ts';
import type { Places, System } from '../../core/system/system.ts';
import { isWritable } from '../../core/system/write-whole.ts';
import type { InstallStep } from './step.ts';

export function linkCommand({ places, env }: System): { steps: InstallStep[]; warnings: string[] } {
  const link = places.commandLink;
  const folder = dirname(link);
  const onPath = env.PATH?.split(delimiter).some((entry) => resolve(entry) === folder);
  const warnings = onPath ? [] : [`Add ${withTilde(folder, places)} to your PATH to run belay by name.`];
  if (isOurLink(places)) return { steps: [], warnings };
  if (statOf(link)) {
    const command = withTilde(commandOf(places), places);
    return {
      steps: [],
      warnings: [`${withTilde(link, places)} exists and was left alone. This copy's command is ${command}.`],
    };
  }
  const make = () => {
    mkdirSync(folder, { recursive: true });
    rmSync(link, { force: true });
    symlinkSync(commandOf(places), link);
  };
  return { steps: [{ what: 'link', path: link, make }], warnings };
}

export function unlinkCommand(places: Places): InstallStep[] {
  const path = places.commandLink;
  return isOurLink(places) ? [{ what: 'remove', path, make: () => rmSync(path) }] : [];
}

/** Starter context files. One that exists is the user's and is never overwritten. */
export function installStarters(places: Places): InstallStep[] {
  const folder = join(places.base, 'contexts');
  const missing = listFolder(programFile('contexts')).filter((name) => !lstatOf(join(folder, name)));
  const make = () => {
    mkdirSync(folder, { recursive: true });
    for (const name of missing) copyFileSync(programFile(`contexts/${name}`), join(folder, name));
  };
  return missing.length > 0 && isWritable(folder) ? [{ what: 'add starter files to', path: folder, make }] : [];
}

function isOurLink(places: Places): boolean {
  return (
    lstatOf(places.commandLink)?.isSymbolicLink() === true && readlinkSync(places.commandLink) === commandOf(places)
  );
}

function commandOf(places: Places): string {
  return join(places.program, 'belay.sh');
}
