import { relative, resolve } from 'node:path';
import { type Command, isKnown, shown, UNKNOWN } from '../../core/shell/types.ts';
import { isInside } from '../../core/system/paths.ts';
import { askAboutFile, textOnDisk } from '../../core/verdict/content.ts';
import { firstFinding, type PolicyConfig, type Rule, type Scene } from '../../core/verdict/rule.ts';
import { tempFolderOf } from '../../core/verdict/temp.ts';
import { isWholeDocument, looksLikeTable } from './exhibits/decks.ts';
import { pipelineOf } from './exhibits/pipeline.ts';
import { INSTALLED } from './exhibits/witness.ts';
import { Evaluator } from './scripts/evaluate.ts';
import { PLACEHOLDERS, signOfFabrication } from './scripts/fabrication.ts';
import type { Language } from './scripts/language.ts';
import { LANGUAGES } from './scripts/languages.ts';
import { isExhibit, outputsOf } from './scripts/outputs.ts';
import { inExhibitFolder, isData } from './scripts/paths.ts';
import { languageOf, sitesOf, type Source, sourceOf, sourceOfFile } from './scripts/source.ts';

const CHANGE_OF_FOLDER = { calls: /\b(?:setwd|chdir|cd)\(/g, commands: /^[ \t]*cd +/gm };

const inResearch = { failsOpen: true, applies: ({ research }: PolicyConfig) => Boolean(research.pipeline) };

const noOffBookExhibit: Rule = {
  ...inResearch,
  id: 'research/no-off-book-exhibit',
  summary: 'saving a figure or table from inline code or a script outside the project',
  instead: 'Put the code in a script that the pipeline runs. To take a quick look, save into $BELAY_SCRATCH.',
  check: (scene) =>
    firstFinding(scene.commands, (command) => {
      const saved = offBookExhibit(scene, command);
      const by = command.code ? `inline ${command.program} code` : `${command.script?.path}, outside the project`;
      const pipeline = pipelineOf(scene.config).join(' or ');
      return saved && `${shown(saved)} would be saved by ${by}, so ${pipeline} could not reproduce it.`;
    }),
};

const noFabricatedExhibit: Rule = {
  ...inResearch,
  id: 'research/no-fabricated-exhibit',
  summary: 'writing or running a script that saves a figure or table from made-up data',
  instead:
    'Use the real data, or tell the person that it is missing. If this is a simulation, say so in the name of the script or the title of the exhibit.',
  check(scene) {
    const run = scene.commands.flatMap(({ script, elsewhere }) => (script && !elsewhere ? [script.path] : []));
    const written = scene.changes.flatMap(({ kind, path }) => (kind === 'write' ? [path] : []));
    return firstFinding([...new Set([...run, ...written])], (path) => {
      const language = analysisLanguageOf(path);
      if (!language || !isKnown(path) || !isInside(path, scene.project)) return undefined;
      const judge = (text: string) => fabricationIn(scene, path, sourceOfFile(path, text, language));
      const reason = askAboutFile(scene, 'made-up data', path, judge);
      if (!reason || run.includes(path)) return reason;
      // Putting such a script right may take several edits.
      const wasAlready = () => judge(textOnDisk(path) ?? '') !== null;
      return !scene.facts.ask(`made-up data, already in ${path}`, wasAlready) && reason;
    });
  },
};

export const EXHIBIT_RULES = [noOffBookExhibit, noFabricatedExhibit];

function offBookExhibit(scene: Scene, { code, script, cwd, elsewhere }: Command): string | undefined {
  const isKept = (path: string) =>
    isKnown(path.charAt(0)) && !path.startsWith('/dev/') && !tempFolderOf(scene, path) && !isProse(scene, path);
  if (elsewhere) return undefined;
  if (code) {
    const language = code.language === 'shell' ? undefined : (LANGUAGES as Record<string, Language>)[code.language];
    return language && exhibitsSaved(sourceOf(code.text, language), cwd).find(isKept);
  }
  const language = script && analysisLanguageOf(script.path);
  if (!script || !language || INSTALLED.test(script.path)) return undefined;
  if ([scene.project, scene.mainProject].some((own) => isInside(script.path, own))) return undefined;
  const judge = (text: string) => exhibitsSaved(sourceOfFile(script.path, text, language), cwd);
  return askAboutFile(scene, `exhibits saved from ${cwd}`, script.path, judge)?.find(isKept);
}

/** A LaTeX file that is there already and is no table, such as the paper. */
function isProse({ facts, project }: Scene, path: string): boolean {
  if (!path.endsWith('.tex') || inExhibitFolder(relative(project, path))) return false;
  return facts.ask(`prose in ${path}`, () => {
    const text = textOnDisk(path);
    return text !== undefined && (isWholeDocument(text) || !looksLikeTable(text));
  });
}

function fabricationIn({ project }: Scene, path: string, source: Source): string | null {
  const name = relative(project, path);
  const kept = outputsOf(source, new Evaluator(source)).filter(
    (output) => !output.path.startsWith('/tmp/') || isInside(output.path, project),
  );
  const exhibits = kept.filter(isExhibit);
  const saved = (exhibits.length > 0 ? exhibits : kept).map((output) => output.path);
  const sign = saved.length > 0 && signOfFabrication(source, name, saved);
  // Random numbers in a data file may be an assignment to treatment. They are reported once an exhibit rests on them.
  const isDenied = sign && (exhibits.length > 0 || (sign === PLACEHOLDERS && saved.some(isData)));
  return isDenied ? `${name} would save ${shown(saved[0] ?? '')} from ${sign}.` : null;
}

/** Absolute paths, which start with UNKNOWN when the folder cannot be told. */
function exhibitsSaved(source: Source, cwd: string): string[] {
  const evaluator = new Evaluator(source);
  const from = (folder: string, path: string) =>
    [path, path.startsWith('/') ? '' : folder].some((part) => part.startsWith(UNKNOWN))
      ? UNKNOWN
      : resolve(folder, path);
  const folder = sitesOf(source, CHANGE_OF_FOLDER[source.language.syntax])
    .map(({ end }) => evaluator.pathAt(end))
    .reduce(from, cwd);
  return outputsOf(source, evaluator).flatMap((output) => (isExhibit(output) ? [from(folder, output.path)] : []));
}

function analysisLanguageOf(path: string): Language | undefined {
  const language = languageOf(path);
  return language?.draws && language;
}
