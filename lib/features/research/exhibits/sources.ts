// What a script's outputs depend on.
import { once } from '../remember.ts';
import { Lookup } from '../scripts/lookup.ts';
import { couldBe, isData, isNameless, nameOf } from '../scripts/paths.ts';
import type { Origins } from './origin.ts';
import { type Index, isHelper, type Step } from './pipeline.ts';

const MOST_INPUTS = 200;

export interface Sources {
  /** The script, its helpers, and the scripts behind each input that is not on disk. */
  scripts: Step[];
  inputs: string[];
}

export class Dependencies {
  readonly #origins: Origins;
  readonly #data: Lookup<string>;
  readonly of = once((script: Step) => this.#gather(script));

  /** `sealed` is the raw data, which the index leaves out. */
  constructor({ files, origins }: Index, sealed: string[]) {
    this.#origins = origins;
    this.#data = new Lookup([...new Set([...files.filter(isData), ...sealed])], String);
  }

  /** The script in the pipeline that saves a data file under its whole name. */
  makerOf(path: string): Step | undefined {
    const { state, script, alone } = this.#origins.of(path);
    return state === 'ok' && alone ? script : undefined;
  }

  #gather(script: Step): Sources {
    const [scripts, inputs] = [new Set([script]), new Set<string>()];
    for (const step of scripts) {
      for (const { step: called, sure } of step.calls) if (sure && isHelper(called)) scripts.add(called);
      // A helper that only lists paths would make everything depend on everything.
      const names = step === script || step.inputs.length > 0 ? step.names.filter((name) => !isNameless(name)) : [];
      for (const name of names.filter((each) => nameOf(each).includes('.'))) {
        const files = this.#data.namedLike(name).filter((path) => couldBe(name, path));
        for (const path of files.slice(0, MOST_INPUTS)) inputs.add(path);
        const makers = files.length === 0 && isData(name) ? this.#origins.savingName(name) : [];
        for (const maker of makers) scripts.add(maker);
      }
    }
    return { scripts: [...scripts], inputs: [...inputs].filter((path) => this.makerOf(path) !== script) };
  }
}
