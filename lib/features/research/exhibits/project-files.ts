// The files and scripts of a research project. All paths are relative to it.
import { join } from 'node:path';
import { UNKNOWN } from '../../../core/shell/types.ts';
import type { Matcher } from '../../../core/system/globs.ts';
import type { System } from '../../../core/system/system.ts';
import { walk } from '../../../core/system/walk.ts';
import { MEGABYTE } from '../../../core/text/units.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import { untilChanged } from '../remember.ts';
import { LANGUAGES } from '../scripts/languages.ts';
import { readScript, type Script } from '../scripts/script.ts';
import { languageOf, type Source, sourceOf, sourceOfFile } from '../scripts/source.ts';

/** What tools keep in a project: installed packages and caches. */
const NOT_THE_PROJECT =
  /(^|\/)(\.[^/]*|node_modules|renv|packrat|venv|site-packages|__pycache__|_freeze|_targets|ado\/plus)$/;
export const SET_ASIDE =
  /(^|\/)[\dxz_]*(old|archived?|attic|backups?|deprecated|legacy|obsolete|scratch|sandbox|unused|tutorials?|explor\w*)([_ -]?(code|scripts|files|versions?))?\//i;
const OTHER_LANGUAGES = /\.(m|sas|sps|gp|gnuplot|wls?|nb|ox|gms|[Rr]nw|jmd|stmd)$|(?<!README)\.org$/;
const LARGEST_NOTEBOOK = 32 * MEGABYTE;

export interface ProjectScript extends Script {
  path: string;
  /** A shell script or a build file, which is there to run others. */
  isRunner: boolean;
  /** It is too large to read, or in a language that belay does not know, so it could save anything. */
  unread?: boolean;
}

const remembered = untilChanged<ProjectScript>();

export async function listProject(system: System, dir: string, skips: Matcher, starts: string[] = []) {
  const isWanted = (path: string) => !NOT_THE_PROJECT.test(path) && !skips(path);
  const { files, folders } = await walk(system, dir, ['', ...starts], isWanted);
  return { files: [...new Set(files)].sort(), folders };
}

/** An entry of the pipeline that has no telling extension is taken for a shell script. */
export async function readScripts(dir: string, files: string[], entries: string[] = []): Promise<ProjectScript[]> {
  const scripts: ProjectScript[] = [];
  for (const path of files) {
    const isOther = OTHER_LANGUAGES.test(path);
    const language = languageOf(path) ?? (entries.includes(path) && !isOther ? LANGUAGES.shell : undefined);
    if (!language && !isOther) continue;
    scripts.push(remembered(join(dir, path), () => scriptOf(path, codeOf(dir, path, language))));
    await new Promise(setImmediate);
  }
  return scripts;
}

export function codeOf(dir: string, path: string, language = languageOf(path)): Source | undefined {
  // Most of a large notebook is its saved output.
  const text = language && textOnDisk(join(dir, path), path.endsWith('.ipynb') ? LARGEST_NOTEBOOK : undefined);
  return language && text !== undefined ? sourceOfFile(path, text, language) : undefined;
}

export function scriptOf(path: string, code: Source | undefined, shared?: Map<string, string>): ProjectScript {
  if (code) return { ...readScript(code, path, shared), path, isRunner: Boolean(code.language.statements) };
  const outputs = (['figure', 'table'] as const).map((kind) => ({ path: UNKNOWN, kind, at: 0 }));
  return { ...readScript(sourceOf('', LANGUAGES.shell)), outputs, path, isRunner: false, unread: true };
}
