// By what means a shell command changes files.
import { basename } from 'node:path';
import type { Model } from '../shell/model.ts';
import { isFullyKnown } from '../shell/programs/fully-known.ts';
import { gitCallOf } from '../shell/programs/git.ts';
import { UNKNOWN, type FileEffect } from '../shell/types.ts';

export interface Program {
  /** Empty unless it is a plain word, since it is stored. */
  name: string;
  /** The file that it runs. */
  script?: string;
}

export interface Means {
  /** Those whose effects are not known in full, in the order in which they run. */
  programs: Program[];
  /** What the command line itself puts into files, as opposed to what a program decides to. Paths may be patterns. */
  direct: { path: string; how: 'hand' | 'inline' | 'touch'; recursive?: boolean }[];
}

export function meansOf({ commands, changes }: Model): Means {
  const unknown = commands.filter((command) => !isFullyKnown(command) && !gitCallOf(command));
  const named = changes.filter(({ path }) => path.startsWith('/') && basename(path) !== UNKNOWN);
  return {
    programs: unknown.map(({ program, script }) => ({
      name: /^[a-z]{1,12}$/.test(program) ? program : '',
      script: script?.path,
    })),
    direct: named.flatMap((change) => {
      const how = howMade(change, unknown.length > 0);
      return how ? { path: change.path, how, recursive: change.recursive || undefined } : [];
    }),
  };
}

function howMade({ kind, path, by, from, inPlace, text }: FileEffect, runsPrograms: boolean) {
  if (kind === 'touch' || (by && gitCallOf(by))) return 'touch';
  if (kind !== 'write' || by?.script) return undefined;
  if (by?.code && by.code.language !== 'shell') return 'inline';
  // What is redirected, or goes through tee, may be any program's output.
  const isStream = text?.includes(UNKNOWN) || by?.program === 'tee';
  const isAimed = from || inPlace || text !== undefined || by?.args.some((arg) => arg.endsWith(basename(path)));
  return !runsPrograms || (isAimed && !isStream) ? 'hand' : undefined;
}
