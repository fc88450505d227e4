import { isKnown, UNKNOWN } from '../../../core/shell/types.ts';
import { NOWHERE, type Argument, type Evaluator } from './evaluate.ts';
import type { SaveKind } from './language.ts';
import { extensionOf, FIGURE_TYPES, inExhibitFolder, isFigure, TABLE_TYPES } from './paths.ts';
import { sitesOf, type Source } from './source.ts';

const PATH_ARGUMENT = /^(?:file|filename|fname|file_name|out|output|con|buf|path_or_buf|excel_writer|to)$/;
/** Functions whose first argument is the file, or that do nothing but write one. */
const ALWAYS_WRITES = /^(?:open|sink|gtsave|save_\w+|write_(?:text|lines|file)|latexOutput)\b/;
/** Functions that print what they are given, unless a named argument says where to. */
const PRINTS = /^(?:cat|print|capture\.output)\b/;

/** The types that a file can have when its name is not known. */
const TYPES: Record<SaveKind, string[]> = { figure: FIGURE_TYPES, table: TABLE_TYPES, text: TABLE_TYPES, data: [] };

export interface Output {
  /** As the script gives it, with UNKNOWN for what cannot be told. */
  path: string;
  kind: SaveKind;
  /** Where in the script's code. */
  at: number;
}

export function outputsOf(source: Source, evaluator: Evaluator): Output[] {
  const { saves, syntax } = source.language;
  return (Object.keys(saves) as SaveKind[]).flatMap((kind) =>
    sitesOf(source, saves[kind]).flatMap(({ start, end }) => {
      const name = source.text.slice(start, end);
      const path = syntax === 'commands' ? evaluator.wordAt(end) : pathInCall(name, kind, evaluator, start, end);
      return path && !path.includes(NOWHERE) ? [{ path, kind, at: end }] : [];
    }),
  );
}

export function isExhibit({ path, kind }: Output): boolean {
  if (kind === 'figure' || kind === 'table' || isFigure(path)) return true;
  const extension = extensionOf(path);
  return extension === 'tex' || (inExhibitFolder(path) && TABLE_TYPES.includes(extension) && !/readme/i.test(path));
}

/** Its path with each extension that it could have, since many tools add one. */
export function possiblePaths({ path, kind }: Output): string[] {
  if (extensionOf(path)) return [path];
  const types = kind === 'data' && isKnown(path.slice(-1)) ? ['dta', 'csv'] : TYPES[kind];
  return types.map((type) => `${path}.${type}`);
}

function pathInCall(name: string, kind: SaveKind, evaluator: Evaluator, start: number, end: number) {
  const given = evaluator.argumentsAt(end);
  const isMethodOfPath =
    name.startsWith('write_text') || (name.startsWith('open') && /^[wax]\W?$/.test(given[0]?.value ?? ''));
  if (isMethodOfPath) return evaluator.receiverAt(start) ?? UNKNOWN;
  const unnamed = PRINTS.test(name) ? [] : given.filter((argument) => !argument.name);
  const folder = given.find((argument) => argument.name === 'path');
  const file =
    given.find((argument) => PATH_ARGUMENT.test(argument.name ?? '')) ??
    unnamed.find(({ value }) => looksLikePath(value)) ??
    (kind === 'figure' || ALWAYS_WRITES.test(name) || mayBePath(name, unnamed) ? mostTelling(unnamed) : undefined);
  if (file && kind === 'table' && isKnown(file.value) && !extensionOf(file.value)) return undefined;
  return folder && file ? `${folder.value}/${file.value}` : (file ?? folder)?.value;
}

function looksLikePath(value: string): boolean {
  return value.includes(NOWHERE) || (extensionOf(value) !== '' && !value.includes('\n'));
}

/** These write a file when they have one more argument than they need. */
function mayBePath(name: string, unnamed: Argument[]): boolean {
  return name.startsWith('to_') ? unnamed.length > 0 : name.startsWith('writeLines') && unnamed.length > 1;
}

function mostTelling(given: Argument[]): Argument | undefined {
  return given.find(({ value }) => value !== UNKNOWN) ?? given[0];
}
