import { isAbsolute, relative } from 'node:path';
import { isAmong } from '../../core/shell/options.ts';
import { isPattern } from '../../core/shell/paths.ts';
import { shown, type FileEffect } from '../../core/shell/types.ts';
import { globMatcher } from '../../core/system/globs.ts';
import { isInside } from '../../core/system/paths.ts';
import { oneLine } from '../../core/text/shape.ts';
import type { Scene } from '../../core/verdict/rule.ts';

const EDITORS = 'sed gsed perl ruby awk gawk sd ed ex patch';

/** A path for a message: from the project if it is in there. */
export function nameOf({ project }: Scene, path: string): string {
  return oneLine(shown(isInside(path, project) && path !== project ? relative(project, path) : path), 160);
}

/** The names of a change's path inside the project, by the way it was given and with links resolved. */
export function projectPaths({ project, mainProject }: Scene, { path, named }: FileEffect): string[] {
  return [...new Set([path, named])].flatMap((one) => {
    const top = [project, mainProject].find((folder) => isAbsolute(one) && isInside(one, folder));
    return top ? relative(top, one) || '.' : [];
  });
}

/** Whether a change is to a path of the project that the globs name. */
export function isAmongPaths(scene: Scene, change: FileEffect, globs: readonly string[]): boolean {
  return globs.length > 0 && projectPaths(scene, change).some(matcherFor(globs));
}

/** Plain paths, the usual case, need no glob to be compiled. */
export function matcherFor(globs: readonly string[]): (path: string) => boolean {
  if (globs.some((glob) => isPattern(glob) || /[!{]|^\.\/|\/$/.test(glob))) return globMatcher(globs);
  return (path) => globs.some((folder) => isInside(path, folder));
}

/** The agent wrote the text itself, as opposed to running a program that produces it. */
export function isByHand({ kind, text, by }: FileEffect): boolean {
  return kind === 'write' && (text !== undefined || Boolean(by?.code) || isAmong(by?.program ?? '', EDITORS));
}
