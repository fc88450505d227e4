import { checkLimit } from '../limits.ts';
import { absolute, physical } from '../paths.ts';
import { UNKNOWN, type Command, type Effect, type FileEffect, type Folders, type Machine } from '../types.ts';
import type { End, State } from './state.ts';
import type { SyntaxNode } from './syntax.ts';

/** The surroundings in which a piece of script runs. */
export interface Context {
  trace: Trace;
  state: State;
  stdin?: string;
  stdinFile?: string;
  /** Collects what is printed. */
  out: string[];
  depth: number;
  wrappers: string[];
  elsewhere: boolean;
  /** The functions that are running, each with the variables that it made local. */
  calls: { name: string; locals: Set<string> }[];
  /** Its status is being tested, so `set -e` does not apply. */
  tested?: boolean;
  /** The text may not be bash as it stands, so a syntax error in it says nothing. */
  lenient?: boolean;
}

type Walk = (node: SyntaxNode, context: Context) => End[];

const STREAM = /^\/dev\/(null|zero|stdout|stderr|stdin|tty|fd\/.*|tcp\/.*|udp\/.*)$/;

/** Collects what a command line would do, while it is walked. */
export class Trace implements Folders {
  readonly commands: Command[] = [];
  readonly changes: FileEffect[] = [];
  /** What `mktemp` would create. */
  readonly temporary: string[] = [];
  /** The heredocs that were met, each with its text after expansion and the expansions in it. */
  readonly heredocs: { source: string; text: string; expansions: string[] }[] = [];
  /** Whether text that is written to a file was also read back, to be run or printed. */
  readBack = false;
  /** Whether it leaves something running. */
  detaches = false;
  /** Whether it sources a file whose text is not known. */
  sourcesUnread = false;
  readonly machine: Machine;
  /** Words hold scripts and scripts hold words, so the modules below the walker reach it through here. */
  readonly walk: Walk;
  readonly #texts = new Map<string, string>();
  readonly #folders = new Set<string>();
  readonly #spent = { steps: 0, text: 0 };

  constructor(machine: Machine, walk: Walk) {
    this.machine = machine;
    this.walk = walk;
  }

  spend(limit: 'steps' | 'text', amount = 1): void {
    checkLimit(limit, (this.#spent[limit] += amount));
  }

  record(effect: Effect, cwd: string, by?: Command): void {
    if (effect.path === '' || effect.path === '-' || STREAM.test(effect.path)) return;
    this.spend('steps');
    const { kind, partial, from } = effect;
    const text = effect.text === UNKNOWN ? undefined : effect.text;
    const named = absolute(effect.path, cwd);
    const path = physical(effect.path, cwd, this.machine, kind === 'write' || kind === 'touch');
    this.changes.push({ recursive: false, ...effect, path, named, text, by, from: from && absolute(from, cwd) });
    if (text === undefined) this.#texts.delete(named);
    else this.#texts.set(named, (partial ? (this.#texts.get(named) ?? '') : '') + text);
    if (kind === 'delete' || kind === 'move') this.#folders.delete(named);
  }

  /** The file that stands for `<(…)`. */
  pipeWith(text: string): string {
    const path = `/dev/fd/${63 + this.#texts.size}`;
    this.#texts.set(path, text);
    return path;
  }

  /** What this command line has written to a file so far. Files on disk are not read. */
  textOf(path: string, cwd: string): string | undefined {
    const text = this.#texts.get(absolute(path, cwd));
    this.readBack ||= text !== undefined && !STREAM.test(path);
    return text;
  }

  madeFolder(path: string): void {
    this.#folders.add(path);
  }

  isFolder(path: string): boolean {
    return this.#folders.has(path) || (path.startsWith('/') && this.machine.isFolder(path));
  }
}

export function deeper(context: Context, changes: Partial<Context> = {}): Context {
  checkLimit('nesting', context.depth + 1);
  return { ...context, ...changes, depth: context.depth + 1 };
}

/** The values of a variable, from the script or else from the session's environment. */
export function lookUp(name: string, { state, trace }: Context): string[] | undefined {
  const own = state.variables.get(name);
  if (own) return own.values;
  if (name === 'PWD') return [state.cwd];
  const inherited = /^[A-Za-z_]/.test(name) ? trace.machine.variable(name) : null;
  return inherited === null ? undefined : [inherited];
}
