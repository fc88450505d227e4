import { UNKNOWN } from '../../../core/shell/types.ts';
import { digestOf } from './digest.ts';
import { Evaluator } from './evaluate.ts';
import { signOfFabrication } from './fabrication.ts';
import { LANGUAGES } from './languages.ts';
import { outputsOf, possiblePaths, type Output } from './outputs.ts';
import { extensionOf, hasWildcard, isNameless, nameOf } from './paths.ts';
import { languageOf, sitesOf, type Source } from './source.ts';

const MESSAGE = /^[ \t@]*(?:echo|printf|di|dis|display)\b[^;&|\n]*/gm;
/** A master may give this to a function of its own, which adds the extension. */
const STEP_NAME = /^[\w/-]*[\d_][\w/-]*$/;
const WORD = new RegExp(`[\\p{L}\\p{N}_./*${UNKNOWN}-]+`, 'gu');

/** What a script does with files. Paths are as it gives them, with UNKNOWN for what cannot be told. */
export interface Script {
  outputs: Output[];
  /** What it would save if its variables held something else, as they may after a branch or in a loop. */
  guesses: string[];
  /** The scripts that it runs or loads. */
  runs: string[];
  /** Every other file that it names, which includes what it reads. */
  names: string[];
  /** For a runner: the files that it names together with one script. */
  jobs: { script: string; outputs: Output[]; names: string[] }[];
  /** What it is seen to read. */
  inputs: string[];
  copies: boolean;
  /** Of its code, without comments and layout. */
  digest: string;
  /** Why its data seems to be made up. */
  madeUp: string | null;
}

/** `path` is relative to the project. */
export function readScript(source: Source, path = '', shared?: Map<string, string>): Script {
  const [evaluator, guesser] = [new Evaluator(source, { shared }), new Evaluator(source, { variables: false })];
  const { language } = source;
  const outputs = outputsOf(source, evaluator);
  const sites = sitesOf(source, language.runs);
  const called = sites.flatMap(({ end }) => (language.syntax === 'calls' ? inCall : inCommand)(source, evaluator, end));
  const named = namesIn(source, evaluator);
  const isCalled = (name: string) => called.some((target) => nameOf(target) === nameOf(name));
  // A script that lists others and runs a variable runs those that it lists.
  const listed = named.filter((name) => languageOf(name) && !isNameless(name) && !isCalled(name));
  const isListed = (name: string) => listed.length > 0 && isNameless(name);
  const computed = language.statements ? named.filter((name) => languageOf(name) && isNameless(name)) : [];
  const stems = outputs.length > 0 ? [] : named.flatMap((name) => (STEP_NAME.test(name) ? `${name}.${UNKNOWN}` : []));
  const loaded = language.loads?.(source.text) ?? [];
  const guesses = [...outputsOf(source, guesser).flatMap(possiblePaths), ...namesIn(source, guesser)];
  const written = new Set(outputs.map((output) => nameOf(output.path)));
  return {
    outputs,
    guesses: guesses.filter((name) => name.includes(UNKNOWN) && !isNameless(name)),
    runs: [...listed, ...called.filter((name) => !isListed(name)), ...computed, ...stems, ...loaded],
    names: named.filter((name) => !languageOf(name) && !written.has(nameOf(name))),
    jobs: jobsIn(source, evaluator, outputs),
    inputs: inputsOf(source, evaluator),
    copies: language.copies.test(source.bare),
    digest: digestOf(source),
    madeUp: language.draws && outputs.length > 0 ? signOfFabrication(source, path, [...written]) : null,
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
    const commands = strings.filter((value) => value.search(LANGUAGES.shell.runs) === 0);
    return [
      ...strings.filter((value) => (languageOf(value) ? !value.includes(' ') : isName(value))),
      ...commands.flatMap((command) => command.match(WORD)?.filter(languageOf) ?? []),
    ];
  }
  return [
    ...wordsIn(source.text, evaluator, source.text.length),
    ...strings.filter((value) => !languageOf(value) && isName(value)),
    ...inputsOf(source, evaluator),
  ];
}

function inputsOf(source: Source, evaluator: Evaluator): string[] {
  return sitesOf(source, source.language.reads).map(({ end }) => {
    const path = evaluator.pathAt(end);
    return extensionOf(path) || source.language.syntax === 'calls' ? path : `${path}.dta`;
  });
}

function wordsIn(commands: string, evaluator: Evaluator, at: number): string[] {
  const words = evaluator.fillIn(commands.replace(MESSAGE, '').replaceAll('\\', '/'), at).match(WORD) ?? [];
  return words.filter((word) => extensionOf(word) || languageOf(word));
}

/** A rule names the script that it runs before that script's helpers, or else after an interpreter. */
function jobsIn(source: Source, evaluator: Evaluator, outputs: Output[]): Script['jobs'] {
  const runs = sitesOf(source, source.language.runs);
  const statements = source.language.statements ? [...source.text.matchAll(source.language.statements)] : [];
  return statements.flatMap(({ 0: text, index }) => {
    const isWithin = (at: number) => at >= index && at < index + text.length;
    const words = wordsIn(text, evaluator, index);
    const called = runs.filter(({ end }) => isWithin(end)).map(({ end }) => evaluator.wordAt(end));
    const script = [...called, ...words].find((word) => languageOf(word)?.draws && !isNameless(word));
    const names = words.filter((word) => !languageOf(word));
    return script ? { script, outputs: outputs.filter(({ at }) => isWithin(at)), names } : [];
  });
}

function isName(value: string): boolean {
  return value.length < 300 && (extensionOf(value) !== '' || !(hasWildcard(value) || /\s/.test(value)));
}
