// Where a file comes from, as far as reading the scripts tells.
import { dirname } from 'node:path';
import { Lookup } from '../scripts/lookup.ts';
import {
  couldBe,
  extensionOf,
  FIGURE_TYPES,
  givesName,
  isFigure,
  isNameless,
  nameOf,
  stemOf,
} from '../scripts/paths.ts';
import type { Step } from './pipeline.ts';

export interface Origin {
  state: 'ok' | 'unknown' | 'off-pipeline';
  /** The script that saves it, or is the likeliest to. */
  script?: Step;
  /** No other script is as likely. */
  alone?: boolean;
  /** Why it is not `ok`, as the rest of a sentence about the file. */
  reason?: string;
}

/** A screenshot, a clipping or a photo, unless its name or the files beside it say otherwise. */
const PICTURE = /\.(png|jpe?g|gif)$/i;
const RESULT = /fig|plot|graph(?!ic)|chart|table|result|effect|coef|trend|event|histogram|scatter/i;

type Mention = [pattern: string, script: Step];

export class Origins {
  readonly #saves: Lookup<Mention>;
  readonly #names: Lookup<Mention>;
  readonly #traced = new Map<string, Origin>();

  constructor(scripts: Step[]) {
    const lookup = (patterns: (script: Step) => string[]) =>
      new Lookup(
        scripts.flatMap((script) => [...new Set(patterns(script))].map((pattern): Mention => [pattern, script])),
        ([pattern]) => pattern,
      );
    this.#saves = lookup(({ saves }) => saves);
    // What a runner names without a script beside it is something that it needs.
    this.#names = lookup(({ names, guesses, isRunner, copies }) =>
      isRunner && !copies ? [] : [...names, ...guesses].filter((name) => !isNameless(name)),
    );
  }

  /** A deck with code in it is no evidence for what it includes, so name those in `decks`. */
  of(path: string, decks: string[] = []): Origin {
    const key = [path, ...decks].join('\0');
    const origin = this.#traced.get(key) ?? this.#trace(path, decks);
    this.#traced.set(key, origin);
    return origin;
  }

  /** The script in the pipeline that saves a data file under its whole name. */
  makerOf(path: string): Step | undefined {
    const { state, script, alone } = this.of(path);
    return state === 'ok' && alone ? script : undefined;
  }

  /** The scripts that give at least part of the file's name, where they save or anywhere else. */
  mentioning(path: string): Step[] {
    const saving = this.#saves.namedLike(path).filter(([pattern]) => !isNameless(pattern) && couldBe(pattern, path));
    return [...saving, ...this.#names.namedLike(path), ...this.#names.namedLike(stemOf(path))].map(([, step]) => step);
  }

  /** The scripts that could save it, under whatever name. */
  saving(path: string): Step[] {
    return this.#saves.namedLike(path).flatMap(([pattern, script]) => (couldBe(pattern, path) ? script : []));
  }

  /** The scripts in the pipeline that save a file of just this name, in whatever folder. */
  savingName(name: string): Step[] {
    const mentions = this.#saves.namedLike(name).filter(([pattern]) => givesName(pattern, name));
    return mentions.map(([, script]) => script).filter(({ reached, isRunner }) => reached === 'yes' && !isRunner);
  }

  #trace(path: string, decks: string[]): Origin {
    const sameName = this.#saves.namedLike(path);
    const fitting = sameName.filter(([pattern]) => couldBe(pattern, path));
    const isTelling = ([pattern]: Mention) => !isNameless(pattern);
    const byName = fitting.filter(([pattern]) => givesName(pattern, path));
    const byPattern = fitting.filter(isTelling);
    const named = [nameOf(path), stemOf(path)].flatMap((name) => this.#names.namedLike(name));
    const otherTypes = isFigure(path) ? FIGURE_TYPES.map((type) => `${stemOf(path)}.${type}`) : [];
    const converted = otherTypes.flatMap((name) => this.#saves.namedLike(name)).filter(isTelling);

    const surely = ({ reached }: Step) => reached === 'yes';
    const within = (script: Step) => script.reached !== 'no';
    const outside = (script: Step) => !within(script);
    const isDeck = (script: Step) => decks.includes(script.path);
    const isWitness = (script: Step) => within(script) && !isDeck(script);
    const elsewhere = sameName.filter(isTelling);
    const strongestFirst: [Origin['state'], Mention[], (script: Step) => boolean, string][] = [
      ['ok', byName, surely, ''],
      ['unknown', byName, within, 'is saved by #, which the pipeline may run under a computed name'],
      ['unknown', byName, isDeck, 'is saved by # when that is rendered'],
      ['unknown', byPattern, within, 'fits a name that # computes'],
      ['unknown', elsewhere, within, 'may be a copy of what # saves in another folder'],
      ['unknown', named, isWitness, 'is named by #, which belay does not see save it'],
      ['unknown', converted, within, 'may be converted from what # saves in another format'],
      ['off-pipeline', byName, outside, 'is saved by #, which the pipeline never runs'],
      ['unknown', fitting, (script) => within(script) && !script.unread, 'may be saved by #, under a computed name'],
      ['unknown', fitting, within, 'may be saved by #, which belay cannot read'],
      ['off-pipeline', [...byPattern, ...elsewhere], outside, 'is saved by #, which the pipeline never runs'],
    ];
    for (const [state, mentions, counts, reason] of strongestFirst) {
      const scripts = [...new Set(mentions.map(([, script]) => script).filter(counts))];
      const makers = scripts.filter(({ isRunner }) => !isRunner);
      const script = makers[0] ?? scripts[0];
      if (!script) continue;
      return { state, script, alone: makers.length === 1, reason: reason.replace('#', () => script.path) || undefined };
    }
    const isBeside = ([pattern]: Mention) => nameOf(dirname(pattern)) === nameOf(dirname(path));
    const isAmongResults = this.#saves.namedLike(`*.${extensionOf(path)}`).some(isBeside);
    if (decks.length > 0 && PICTURE.test(path) && !RESULT.test(nameOf(path)) && !isAmongResults)
      return { state: 'unknown', reason: 'is saved by no script, and may be only a picture' };
    return { state: 'off-pipeline', reason: 'is saved by no script' };
  }
}
