// What a script's outputs depend on.
import { oncePerKey } from '../remember.ts';
import { Lookup } from '../scripts/lookup.ts';
import { couldBe, isData, isNameless, nameOf } from '../scripts/paths.ts';
import { type Index, isHelper, type Step } from './pipeline.ts';

const MOST_INPUTS = 200;

/** `scripts` are the script, its helpers, and the scripts behind each input that is not on disk. */
export type SourcesOf = (script: Step) => { scripts: Step[]; inputs: string[] };

/** `sealed` is the raw data, which the index leaves out. */
export function sourcesIn({ files, origins }: Index, sealed: string[]): SourcesOf {
  const data = new Lookup([...new Set([...files.filter(isData), ...sealed])], String);
  return oncePerKey((script: Step) => {
    const [scripts, inputs] = [new Set([script]), new Set<string>()];
    for (const step of scripts) {
      for (const { step: called, sure } of step.calls) if (sure && isHelper(called)) scripts.add(called);
      // A helper that only lists paths would make everything depend on everything.
      if (step !== script && step.inputs.length === 0) continue;
      for (const name of step.names.filter((each) => !isNameless(each) && nameOf(each).includes('.'))) {
        const found = data.namedLike(name).filter((path) => couldBe(name, path));
        for (const path of found.slice(0, MOST_INPUTS)) inputs.add(path);
        if (found.length === 0 && isData(name)) for (const maker of origins.savingName(name)) scripts.add(maker);
      }
    }
    return { scripts: [...scripts], inputs: [...inputs].filter((path) => origins.makerOf(path) !== script) };
  });
}
