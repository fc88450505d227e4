import { UNKNOWN } from '../../../core/shell/types.ts';
import { Evaluator } from './evaluate.ts';
import { outputsOf, type Output } from './outputs.ts';
import { extensionOf, hasWildcard, isNameless, nameOf } from './paths.ts';
import { languageOf, sitesOf, type Source } from './source.ts';

const MESSAGE = /^[ \t@]*(?:echo|printf|di|dis|display)\b[^;&|\n]*/gm;
const WORD = new RegExp(`[\\p{L}\\p{N}_./*${UNKNOWN}-]+`, 'gu');

/** What a script does with files. Paths are as it gives them, with UNKNOWN for what cannot be told. */
export interface Script {
  outputs: Output[];
  /** The scripts that it runs or loads. */
  runs: string[];
  /** Every other file that it names, which includes what it reads. */
  names: string[];
  copies: boolean;
}

export function readScript(source: Source): Script {
  const evaluator = new Evaluator(source);
  const { language } = source;
  const outputs = outputsOf(source, evaluator);
  const sites = sitesOf(source, language.runs);
  const called = sites.flatMap(({ end }) => (language.syntax === 'calls' ? inCall : inCommand)(source, evaluator, end));
  const named = namesIn(source, evaluator);
  const isCalled = (path: string) => called.some((target) => nameOf(target) === nameOf(path));
  // A script that lists others and runs a variable runs those that it lists.
  const listed = named.filter((path) => languageOf(path) && !isNameless(path) && !isCalled(path));
  const runs = [...listed, ...called.filter((path) => listed.length === 0 || !isNameless(path))];
  const written = new Set(outputs.map(({ path }) => nameOf(path)));
  return {
    outputs,
    runs: [...runs, ...(language.loads?.(source.text) ?? [])],
    names: named.filter((path) => !languageOf(path) && !written.has(nameOf(path))),
    copies: language.copies.test(source.bare),
  };
}

function inCall(source: Source, evaluator: Evaluator, at: number): string[] {
  const values = evaluator.argumentsAt(at).map(({ value }) => value);
  const scripts = values.flatMap((value) => [value, ...value.split(' ')]).filter((word) => languageOf(word));
  const [first = ''] = values;
  return scripts.length > 0 || !first.endsWith(UNKNOWN) ? scripts : [`${first}.${source.language.extension}`];
}

function inCommand({ language, text }: Source, evaluator: Evaluator, at: number): string[] {
  const word = evaluator.wordAt(at);
  // `$<` and `$^` in a recipe are prerequisites, which the Makefile names.
  if (languageOf(word) || !word || /^\$[<^]/.test(text.slice(at, at + 2))) return word ? [word] : [];
  if (language.extension === 'do') return [`${word}.do`];
  return word.endsWith(UNKNOWN) ? [`${word}.${UNKNOWN}`] : [];
}

/** Whatever reads as a file name. Sentences are left out, since a progress message runs nothing. */
function namesIn(source: Source, evaluator: Evaluator): string[] {
  const strings = source.strings.map(({ value, at }) => evaluator.fillIn(value, at));
  if (source.language.syntax === 'calls') {
    return strings.filter((value) => (languageOf(value) ? !value.includes(' ') : isName(value)));
  }
  const commands = evaluator.fillIn(source.text.replace(MESSAGE, '').replaceAll('\\', '/'), source.text.length);
  const words = commands.match(WORD) ?? [];
  const datasets = sitesOf(source, source.language.reads).map(({ end }) => evaluator.wordAt(end));
  return [
    ...words.filter((word) => extensionOf(word)),
    ...strings.filter((value) => !languageOf(value) && isName(value)),
    ...datasets.map((path) => (extensionOf(path) ? path : `${path}.dta`)),
  ];
}

function isName(value: string): boolean {
  return value.length < 300 && (extensionOf(value) !== '' || !(hasWildcard(value) || /\s/.test(value)));
}
