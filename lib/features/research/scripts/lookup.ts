import { oncePerKey } from '../remember.ts';
import { hasWildcard, matcherFor, nameOf } from './paths.ts';

/** Finds things by the file name in their path. Either the paths or the names that are asked for may be patterns. */
export class Lookup<T> {
  readonly #byName = new Map<string, T[]>();
  readonly #patterns: { pattern: string; fits: (name: string) => boolean }[];
  readonly #found = oncePerKey((name: string) => this.#namesLike(name).flatMap((each) => this.#byName.get(each) ?? []));

  constructor(items: T[], pathOf: (item: T) => string) {
    for (const item of items) {
      const name = nameOf(pathOf(item));
      if (!this.#byName.get(name)?.push(item)) this.#byName.set(name, [item]);
    }
    this.#patterns = [...this.#byName.keys()]
      .filter(hasWildcard)
      .map((pattern) => ({ pattern, fits: matcherFor(pattern) }));
  }

  namedLike(path: string): T[] {
    return this.#found(nameOf(path));
  }

  #namesLike(name: string): string[] {
    if (hasWildcard(name)) return [...this.#byName.keys()].filter(matcherFor(name));
    return [name, ...this.#patterns.flatMap(({ pattern, fits }) => (fits(name) ? pattern : []))];
  }
}
