// The files and scripts of a research project. All paths are relative to it.
import { join } from 'node:path';
import { UNKNOWN } from '../../../core/shell/types.ts';
import { versionOf } from '../../../core/system/files.ts';
import type { Matcher } from '../../../core/system/globs.ts';
import type { System } from '../../../core/system/system.ts';
import { walk } from '../../../core/system/walk.ts';
import { MEGABYTE } from '../../../core/text/units.ts';
import { textOnDisk } from '../../../core/verdict/content.ts';
import type { Language } from '../scripts/language.ts';
import { LANGUAGES } from '../scripts/languages.ts';
import { readScript, type Script } from '../scripts/script.ts';
import { languageOf, sourceOf, sourceOfFile } from '../scripts/source.ts';

/** What tools keep in a project: installed packages and caches. */
const NOT_THE_PROJECT =
  /(^|\/)(\.[^/]*|node_modules|renv|packrat|venv|site-packages|__pycache__|_freeze|_targets|ado\/plus)$/;
export const SET_ASIDE = /(^|\/)_?(old|archived?|attic|deprecated|scratch|sandbox|unused|explor\w*)\//i;
const OTHER_LANGUAGES = /\.(m|sas|sps|gp|gnuplot|wls?|nb|ox|gms)$/;
const LARGEST_NOTEBOOK = 32 * MEGABYTE;

export interface ProjectScript extends Script {
  path: string;
  /** A shell script or a build file, which is there to run others. */
  isRunner: boolean;
  /** It is too large to read, or in a language that belay does not know, so it could save anything. */
  unread?: boolean;
}

/** A worker reads a script again only when it has changed. */
const remembered = new Map<string, { version: string; script: ProjectScript }>();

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
    const file = join(dir, path);
    const [version, known] = [versionOf(file), remembered.get(file)];
    const script = known?.version === version ? known.script : read(file, path, language);
    remembered.set(file, { version, script });
    scripts.push(script);
    if (script !== known?.script) await new Promise(setImmediate);
  }
  return scripts;
}

function read(file: string, path: string, language: Language | undefined): ProjectScript {
  // Most of a large notebook is its saved output.
  const text = language && textOnDisk(file, path.endsWith('.ipynb') ? LARGEST_NOTEBOOK : undefined);
  if (language && text !== undefined) {
    return { ...readScript(sourceOfFile(path, text, language), path), path, isRunner: Boolean(language.statements) };
  }
  const outputs = (['figure', 'table'] as const).map((kind) => ({ path: UNKNOWN, kind, at: 0 }));
  return { ...readScript(sourceOf('', LANGUAGES.shell)), outputs, path, isRunner: false, unread: true };
}
