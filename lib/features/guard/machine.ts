// The questions about files and the environment that the model and several rules share.
import { readlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UNKNOWN, type Machine } from '../../core/shell/types.ts';
import { ifReadable } from '../../core/system/entries.ts';
import { lstatOf, realPath, spelledAsOnDisk, statOf } from '../../core/system/files.ts';
import type { Facts } from '../../core/verdict/facts.ts';
import { aliasOf, repoRootOf } from './repository.ts';

/** Any other value might be a secret, and every answer is journaled. */
const SAFE_VALUE = /^$|^\/[^\s+=]*$/;
const SAFE_NAME = /^(USER|LOGNAME|PATH|HOME|TMPDIR)$/;
const MAYBE_SECRET = /KEY|TOKEN|SECRET|PASS/i;

export function machineOf(facts: Facts, scratch: string, hasScratchVariable = true): Machine {
  return {
    variable: (name) =>
      name === 'BELAY_SCRATCH' && hasScratchVariable
        ? scratch
        : facts.ask(`variable ${name}`, ({ env }) => {
            const value = Object.hasOwn(env, name) ? env[name] : undefined;
            if (value === undefined) return null;
            return SAFE_NAME.test(name) || (SAFE_VALUE.test(value) && !MAYBE_SECRET.test(name)) ? value : UNKNOWN;
          }),
    isFolder: (path) =>
      path === scratch || facts.ofTree({ best: true, worst: true }, () => kindOf(facts, path) === 'folder'),
    realPath: (path) => realPathOf(facts, path),
    spelling: (path) => spellingOf(facts, path),
    repoRoot: (folder) => repoRootOf(facts, folder),
    gitAlias: (folder, name) => aliasOf(facts, folder, name),
  };
}

/** What is at a path, with links followed. */
export function kindOf(facts: Facts, path: string): 'folder' | 'file' | null {
  return facts.ask(`kind of ${path}`, () => {
    const stats = ifReadable(path, () => statOf(path));
    return stats ? (stats.isDirectory() ? 'folder' : 'file') : null;
  });
}

export function realPathOf(facts: Facts, path: string): string {
  return facts.ask(`real path of ${path}`, () => ifReadable(path, () => throughLinks(path)) ?? path);
}

export function spellingOf(facts: Facts, path: string): string {
  return facts.askIfUnusual(`spelling of ${path}`, path, () => ifReadable(path, () => spelledAsOnDisk(path)) ?? path);
}

function throughLinks(path: string): string {
  const real = realPath(path);
  // What is still a link leads nowhere yet, and writing to it creates its target.
  return lstatOf(real)?.isSymbolicLink() ? realPath(resolve(dirname(real), readlinkSync(real))) : real;
}
