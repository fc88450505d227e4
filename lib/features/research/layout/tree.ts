// The project as its authors have it. Data is often kept out of git, so a clone knows it only by hearsay.
import { isKnown } from '../../../core/shell/types.ts';
import type { Listing } from '../../../core/system/walk.ts';
import { SET_ASIDE } from '../exhibits/project-files.ts';
import { isAbsolute, isData, nameOf } from '../scripts/paths.ts';
import { NOT_ANALYSIS } from './masters.ts';

export const RAW =
  /(^|\/)(\d+[_. -]*)?(raw|un(processed|cleaned)(.?data)?|(raw|orig(inal)?|source|input)[_. -]?(data(sets?)?|files)|data[_. -]?(raw|orig(inal)?|in))$|data[^/]*\/([^/]*\/)?(\w+[_ -])?(raw([_ -]\w+)?|orig(inal)?s?)$|data(sets)?\/(inputs?|sources?|external)$/i;

/** What each folder holds, with the top as ''. */
export type Tree = Map<string, string[]>;

/** `names` are the paths that scripts give. Here, a folder's path ends in a slash. */
export function treeOf({ files, folders }: Listing, names: string[], gitignore: string, readme: string): Tree {
  const pathsIn = (text: string, path: RegExp) =>
    text.match(path)?.map((given) => (nameOf(given).includes('.') ? given : given.replace(/\/?$/, '/'))) ?? [];
  const isElsewhere = (top: string) => folders.some((path) => nameOf(path).toLowerCase() === top.toLowerCase());
  const ignored = pathsIn(gitignore, /(?<=^\/?)\w[\w./ -]*?(?=\/\*|\s*$)/gm);
  const tops = new Set([...folders, ...ignored].map((path) => path.split('/')[0]));
  const told = [...names, ...pathsIn(readme, /(?<![\w./:-])\w[\w.-]*\/[\w./-]+/g)].flatMap((path) => {
    const parts = path.split('/');
    const start = parts.findIndex((part) => tops.has(part) || /^(raw.?)?data(.?raw)?$/i.test(part));
    const [top, rest] = [parts[start], parts.slice(start).join('/')];
    if (!top || (!tops.has(top) && (isAbsolute(path) || isElsewhere(top)))) return [];
    const raw = foldersAbove(rest.replace(/\/raw[\w ]*$/i, '$&/')).find(
      (folder) => isKnown(folder) && RAW.test(folder),
    );
    if (raw) return `${raw}/`;
    return ignored.includes(`${top}/`) && isKnown(rest) && isData(rest) && !/\*|\.\.|\/\//.test(rest) ? rest : [];
  });
  const absent = [...ignored.filter((path) => !isElsewhere(path.slice(0, -1))), ...told];

  const [tree, placed] = [new Map<string, string[]>([['', []]]), new Set([''])];
  for (const path of [...files, ...folders.filter(Boolean).map((folder) => `${folder}/`), ...absent]) {
    if (SET_ASIDE.test(path) || NOT_ANALYSIS.test(path)) continue;
    const above = foldersAbove(path);
    for (const folder of above) if (!tree.has(folder)) tree.set(folder, []);
    for (const [at, entry] of [...above, path.replace(/\/$/, '')].entries()) {
      if (!placed.has(entry)) tree.get(above[at - 1] ?? '')?.push(entry);
      placed.add(entry);
    }
  }
  return tree;
}

export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
