// Which folders and files a project starts from.
import { posix } from 'node:path';
import { isKnown } from '../../../core/shell/types.ts';
import type { Step } from '../exhibits/pipeline.ts';
import { Lookup } from '../scripts/lookup.ts';
import { couldBe, extensionOf, givesName, inExhibitFolder, isData, isNameless, nameOf } from '../scripts/paths.ts';
import { foldersAbove, RAW, type Tree } from './tree.ts';

/** These hold what the pipeline makes as often as what it starts from. */
const DATA_FOLDER = /(^|[/\d_ -])(data(sets?|files)?|dta|inputs?)([_ -][^/]*)?(\/|$)/i;
const INPUT = /(?<![a-z])(inputs?|sources?|external)$/i;
const DERIVED =
  /clean|deriv|process|(?<![a-z])(inter(im|med)|final|analy[sz]|buil[dt]|bld|out(put|s?$)|result|te?mp(?![el])|work|cache|generat|creat|construct|merged|prep|modif|estimat|logs?$)/i;
const AS_DELIVERED = /\.(csv|tsv|xlsx?|dta|sav|zip|gz|dat|sas7bdat)$/i;
const MOST_PROTECTED = 30;

/** The folders that are named as raw data, and the data that no script writes. `present` are the files on disk. */
export function rawData(tree: Tree, present: Set<string>, steps: Step[]): string[] {
  const within = (entry: string): string[] => tree.get(entry)?.flatMap(within) ?? [entry];
  const scripts = new Set(steps.map(({ path }) => path));
  const isCode = (files: string[]) => files.filter((path) => scripts.has(path)).length > files.filter(isData).length;
  const namedIn = (entry: string): string[] =>
    tree.has(entry) && RAW.test(entry) && !isCode(within(entry)) ? [entry] : (tree.get(entry)?.flatMap(namedIn) ?? []);
  const named = namedIn('');

  const saves = steps.flatMap((step) => step.saves);
  const saving = finder(saves);
  const reading = finder(steps.flatMap(({ inputs }) => inputs).filter((input) => !isNameless(input)));
  const perhapsSaving = finder(steps.flatMap(namesNotRead));
  const targets = [...new Set(steps.flatMap(({ outputs }) => outputs.flatMap(({ path }) => foldersAbove(path))))];
  const isWritten = (path: string) =>
    saving(path).some((save) => !isNameless(save) || nameOf(posix.dirname(save)) === nameOf(posix.dirname(path)));
  const savesUnseen = saves.some((save) => isData(save) && isNameless(posix.dirname(save)));

  const pick = (entry: string): string[] => {
    const [children, files, name] = [tree.get(entry), within(entry), nameOf(entry)];
    if (/^te?mp$/i.test(name)) return [];
    if (named.includes(entry) || (children && holdsDerived(entry))) return namedIn(entry);
    const isAmongData = DATA_FOLDER.test(children ? entry : posix.dirname(entry));
    const isUsualPlace = isAmongData && (named.length === 0 || INPUT.test(name));
    // Anything else takes a script that reads it, and none that could write it under a computed name.
    const isOnlyRead = (path: string) =>
      reading(path).some((input) => AS_DELIVERED.test(path) || givesName(input, path)) && saving(path).length === 0;
    const isInput = (path: string) =>
      AS_DELIVERED.test(path)
        ? isUsualPlace || ((isAmongData || named.length === 0) && isOnlyRead(path))
        : isAmongData && (Boolean(children) || INPUT.test(posix.dirname(path))) && isOnlyRead(path);
    if (!children) {
      const isInDoubt = isWritten(entry) || perhapsSaving(entry).length > 0 || (savesUnseen && DERIVED.test(name));
      return present.has(entry) && isInput(entry) && !isInDoubt ? [entry] : [];
    }
    const isMixed =
      targets.some((target) => nameOf(target) === name && couldBe(target, entry)) ||
      files.some((path) => scripts.has(path) || extensionOf(path) === 'tex' || isWritten(path)) ||
      children.some((child) => tree.has(child) && holdsDerived(child)) ||
      // Where the data is not here yet, only the scripts can tell whether derived files will lie among it.
      ((savesUnseen || files.length === 0) &&
        !INPUT.test(name) &&
        !files.some((path) => present.has(path) && !/readme|\.(md|json)$/i.test(path)));
    const isOneSource = isAmongData ? namedIn(entry).length === 0 : !children.some((child) => tree.has(child));
    const isWhole = isUsualPlace || (isOneSource && files.some(isInput));
    return isWhole && !isMixed ? [entry] : children.flatMap(pick);
  };
  const found = (tree.get('') ?? []).flatMap(pick).sort();
  return [found, found.filter((entry) => tree.has(entry))].find(({ length }) => length <= MOST_PROTECTED) ?? named;
}

/** A script may write these with a command that belay does not know. One that reads nothing only lists paths. */
function namesNotRead({ names, inputs }: Step): string[] {
  const read = new Set(inputs.map(nameOf));
  return read.size === 0 ? [] : names.filter((name) => isKnown(nameOf(name)) && !read.has(nameOf(name)));
}

/** `analysis` at the top is as often the whole project. */
function holdsDerived(folder: string): boolean {
  return inExhibitFolder(`${folder}/`) || (DERIVED.test(nameOf(folder)) && !/^analysis$|inputs?$/i.test(folder));
}

function finder(patterns: string[]): (path: string) => string[] {
  const lookup = new Lookup(patterns, String);
  return (path) => lookup.namedLike(path).filter((pattern) => couldBe(pattern, path));
}
