import { posix } from 'node:path';
import { isKnown, UNKNOWN } from '../../../core/shell/types.ts';
import { isInside } from '../../../core/system/paths.ts';
import type { Step } from '../exhibits/pipeline.ts';
import { Lookup } from '../scripts/lookup.ts';
import { couldBe, isData, isNameless, nameOf } from '../scripts/paths.ts';

const RAW =
  /(^|\/)(\d+[_. -]*)?(raw|(raw|original|source|input)[_. -]?(data(sets?)?|files)|data[_. -]?(raw|original|in))$/i;
const RAW_IN_DATA =
  /(^|\/)(\d+[_. -]*)?data(sets)?\/(\w+[_-])?(raw([_-]\w+)?|orig(inal)?s?|inputs?|sources?|external)$/i;
/** These hold what the pipeline makes as often as what it starts from. */
const PERHAPS_RAW = /(^|\/)(\d+[_. -]*)?(data(sets)?|inputs?)$/i;
const DERIVED = /clean|deriv|process|inter|final|analy|buil[dt]|out|result|te?mp|work|cache|generat/i;
const UNKNOWN_START = new RegExp(`^(.*${UNKNOWN}/)?(\\.+/)*`);
const MOST_PROTECTED = 12;
const AS_DELIVERED = /\.(csv|tsv|xlsx?|dta|sav)$/i;

/** The folders that are named as raw data, or else the data that no script writes. */
export function rawFolders(folders: string[], files: string[], steps: Step[]): string[] {
  const within = (entry: string) => files.filter((path) => isInside(path, entry));
  const isCode = (entry: string) =>
    steps.filter(({ path }) => isInside(path, entry)).length > within(entry).filter(isData).length;
  const named = folders.filter((path) => (RAW.test(path) || RAW_IN_DATA.test(path)) && !isCode(path));
  if (named.length > 0) return outermost(named);

  const saves = steps.flatMap((step) => step.saves);
  const written = new Lookup(saves, String);
  const targets = [...new Set(saves.flatMap(foldersAbove))];
  const isWritten = (entry: string) =>
    targets.some((target) => nameOf(target) === nameOf(entry) && couldBe(target, entry)) ||
    within(entry).some((path) => written.namedLike(path).some((save) => !isNameless(save) && couldBe(save, path)));
  const looksDerived = (entry: string) => !files.includes(entry) && DERIVED.test(nameOf(entry));
  // Where the data is not here yet, only the scripts can tell whether derived files will lie among it.
  const savesUnseen = saves.some((pattern) => isData(pattern) && isNameless(posix.dirname(pattern)));
  const holdsInput = (entry: string) =>
    within(entry).some(isData) || (PERHAPS_RAW.test(entry) && (!savesUnseen || /inputs?$/i.test(entry)));
  const isInput = (entry: string) =>
    (files.includes(entry) ? AS_DELIVERED.test(entry) : holdsInput(entry)) &&
    ![looksDerived, isCode, isWritten].some((test) => test(entry));
  const unwritten = folders
    .filter((path) => PERHAPS_RAW.test(path) && !/^(out|result)/i.test(path))
    .flatMap((folder) => {
      const depth = folder.split('/').length + 1;
      const entries = [...new Set(within(folder).map((path) => path.split('/', depth).join('/')))];
      return isInput(folder) && !entries.some(looksDerived) ? folder : entries.filter(isInput);
    });
  return unwritten.length > MOST_PROTECTED ? [] : outermost(unwritten);
}

/** Data is often kept out of git, so a clone knows its folders only from `.gitignore` and the paths in scripts. */
export function ignoredFolders(gitignore: string, steps: Step[]): string[] {
  const paths = gitignore.match(/(?<=^\/?)\w[\w./ -]*?(?=\/\*|\s*$)/gm) ?? [];
  const ignored = paths.flatMap((path) => foldersAbove(nameOf(path).includes('.') ? path : `${path}/`));
  const named = steps.flatMap(({ names }) => names).map((name) => name.replace(UNKNOWN_START, ''));
  const below = named.filter((name) => isKnown(name) && ignored.includes(name.split('/')[0] ?? ''));
  return [...ignored, ...below.flatMap(foldersAbove)];
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

function outermost(entries: string[]): string[] {
  return [...new Set(entries)].filter((path) => !entries.some((other) => path.startsWith(`${other}/`))).sort();
}
