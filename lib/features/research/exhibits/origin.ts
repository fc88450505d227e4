import { isKnown } from '../../../core/shell/types.ts';
import { couldBe, isNameless, nameOf, sameName, stemOf } from '../scripts/paths.ts';
import type { Index, Step } from './pipeline.ts';

export interface Origin {
  state: 'ok' | 'unknown' | 'off-pipeline';
  /** The script that saves it, or is the likeliest to. */
  script?: Step;
}

type Evidence = (script: Step, path: string) => boolean;

const savesByName: Evidence = (script, path) =>
  script.saves.some((pattern) => couldBe(pattern, path) && isKnown(nameOf(pattern)));
const savesByPattern: Evidence = (script, path) =>
  script.saves.some((pattern) => couldBe(pattern, path) && !isNameless(pattern));
const savesAnything: Evidence = (script, path) => script.saves.some((pattern) => couldBe(pattern, path));
/** A script that names the file may save it with a function that belay does not know. Makefiles also name inputs. */
const namesIt: Evidence = (script, path) =>
  !isMakefile(script) && script.names.some((name) => nameOf(name) === nameOf(path) || nameOf(name) === stemOf(path));

/** Where an exhibit comes from. A deck with code in it is no evidence for what it includes, so name those in `decks`. */
export function originOf({ scripts }: Index, path: string, decks: string[] = []): Origin {
  // A Makefile's target is really saved by the script in its recipe.
  const ranked = scripts.toSorted((a, b) => Number(isMakefile(a)) - Number(isMakefile(b)));
  const among = (...reached: Step['reached'][]) => ranked.filter((script) => reached.includes(script.reached));
  const [inPipeline, outside] = [among('yes', 'maybe'), among('no')];
  const copied = inPipeline.some(({ copies }) => copies);
  const savesElsewhere: Evidence = (script) =>
    copied && script.saves.some((pattern) => !isNameless(pattern) && sameName(pattern, path));

  const strongestFirst: [Origin['state'], Step[], Evidence][] = [
    ['ok', among('yes'), savesByName],
    ['unknown', inPipeline, savesByPattern],
    ['unknown', inPipeline, savesElsewhere],
    ['unknown', inPipeline.filter((script) => !decks.includes(script.path)), namesIt],
    ['off-pipeline', outside, savesByName],
    ['unknown', inPipeline, savesAnything],
    ['off-pipeline', outside, savesByPattern],
  ];
  for (const [state, candidates, evidence] of strongestFirst) {
    const script = candidates.find((candidate) => evidence(candidate, path));
    if (script) return { state, script };
  }
  return { state: 'off-pipeline' };
}

/** The files that a script reads, and those that the pipeline reads to make them. */
export function inputsOf({ scripts }: Index, script: Step): string[] {
  const savers = new Map<string, Step>();
  for (const other of scripts.filter((step) => step.reached === 'yes' && !isMakefile(step))) {
    for (const name of other.saves.map(nameOf).filter(isKnown)) savers.set(name, other);
  }
  const upstream = new Set([script]);
  for (const { names } of upstream) {
    for (const name of names) upstream.add(savers.get(nameOf(name)) ?? script);
  }
  return [...new Set([...upstream].flatMap(({ names }) => names))].filter((name) => !isNameless(name));
}

function isMakefile({ path }: Step): boolean {
  return /(makefile|\.mk)$/i.test(path);
}
