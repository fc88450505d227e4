import { UNKNOWN } from '../types.ts';
import type { Function as Definition } from './syntax.ts';

export interface Variable {
  /** One for a plain variable, any number for an array, undefined once it is unset. */
  values: string[] | undefined;
  exported: boolean;
}

/** What a shell knows at one point of one way through a script. It is never changed, only replaced. */
export interface State {
  readonly cwd: string;
  /** The folders that `popd` returns to, last first. */
  readonly pushed: readonly string[];
  /** Positional parameters are the array `@`. */
  readonly variables: ReadonlyMap<string, Variable>;
  readonly functions: ReadonlyMap<string, Definition>;
  readonly traps: readonly string[];
  /** `set -e` is on. */
  readonly strict: boolean;
}

/** How one way through a piece of script ends. Most commands may succeed or fail, which is `either`. */
export interface End {
  state: State;
  status: 'ok' | 'failed' | 'either' | 'break' | 'return' | 'exit';
}

const MOST_WAYS = 8;
/** These come from the environment, so a plain assignment reaches child processes. */
const INHERITED = new Set(['PATH', 'HOME', 'TMPDIR']);

export function newShell(cwd: string, env: Readonly<Record<string, string>> = {}): State {
  const variables = new Map(Object.entries(env).map(([name, value]) => [name, { values: [value], exported: true }]));
  return { cwd, pushed: [], variables, functions: new Map(), traps: [], strict: false };
}

export function assign(state: State, name: string, values: string[] | undefined, exported = false): State {
  exported ||= INHERITED.has(name) || Boolean(state.variables.get(name)?.exported);
  return { ...state, variables: new Map(state.variables).set(name, { values, exported }) };
}

/** Gives variables back the values that they had in `before`. */
export function restore(state: State, names: Iterable<string>, before: State): State {
  const variables = new Map(state.variables);
  for (const name of names) {
    const earlier = before.variables.get(name);
    if (earlier) variables.set(name, earlier);
    else variables.delete(name);
  }
  return { ...state, variables };
}

export function exportsOf({ variables }: State): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, { values, exported }] of variables) if (exported) env[name] = values?.[0] ?? '';
  return env;
}

export function either(state: State): End[] {
  return [{ state, status: 'either' }];
}

export function goesOn({ status }: End): boolean {
  return status === 'ok' || status === 'failed' || status === 'either';
}

/** Each way once. Too many are merged into one, in which whatever differs is unknown. */
export function distinct(ends: End[]): End[] {
  if (ends.length < 2) return ends;
  return [...new Set(ends.map(({ status }) => status))].flatMap((status) =>
    statesOf(ends.filter((end) => end.status === status)).map((state) => ({ state, status })),
  );
}

export function statesOf(ends: End[]): State[] {
  const states = [...new Set(ends.map(({ state }) => state))];
  return states.length > MOST_WAYS ? [states.reduce(merge)] : states;
}

function merge(one: State, other: State): State {
  const variables = new Map([...one.variables, ...other.variables]);
  for (const [name, variable] of variables) {
    const [first, second] = [one, other].map((state) => state.variables.get(name)?.values?.join('\0'));
    if (first !== second) variables.set(name, { ...variable, values: [UNKNOWN] });
  }
  return {
    ...one,
    cwd: one.cwd === other.cwd ? one.cwd : UNKNOWN,
    variables,
    functions: new Map([...one.functions, ...other.functions]),
    traps: [...new Set([...one.traps, ...other.traps])],
  };
}
