// Works out the paths that scripts build from parts. What it cannot work out is UNKNOWN.
import { builderNamed } from '../../../core/shell/inline/built-paths.ts';
import { UNKNOWN } from '../../../core/shell/types.ts';
import { countBelow } from '../sorted.ts';
import { slice, split, trim, type Code, type Source } from './source.ts';

const DEEPEST = 8;
const LONGEST_PATH = 1000;
const LONGEST_TERM = 200;
/** Stands for any temporary place, and for output that goes to no file. */
export const NOWHERE = '/dev/null';
const TEMPORARY = /BELAY_SCRATCH|TMPDIR|\b(?:tempfile|tempdir|tempname|mkd?temp\w*|BytesIO|StringIO|std(?:out|err))\b/;

/** A value that begins with a function, is a sum, or holds an inline expression or nested commands. */
const COMPUTED = /^(?:\w+\(|.*`[=:]|\S+ *\+ |.*\$\([^)\n]*\$\()/;

export interface Argument {
  name?: string;
  value: string;
}

export class Evaluator {
  readonly #source: Source;
  readonly #shared: Map<string, string>;
  readonly #assignments = new Map<string, number[]>();
  readonly #values = new Map<number, string>();

  /** Without `variables`, each one is UNKNOWN. Those in `shared` are set by other scripts. */
  constructor(source: Source, { variables = true, shared = new Map<string, string>() } = {}) {
    this.#source = source;
    this.#shared = shared;
    if (!variables) return;
    for (const { 0: whole, 1: name = '', index } of source.bare.matchAll(source.language.assignment)) {
      const places = this.#assignments.get(name) ?? [];
      places.push(index + whole.length);
      this.#assignments.set(name, places);
    }
  }

  /** What each variable holds at the end. */
  variables(): [name: string, value: string][] {
    return [...this.#assignments.keys()].map((name) => [name, this.#variable(name, Infinity, 0)]);
  }

  /** The arguments of the call whose bracket opens just before `at`. */
  argumentsAt(at: number): Argument[] {
    return this.#arguments(slice(this.#source, at), at, 0);
  }

  /** The first argument of a call, or the next word of a command. */
  pathAt(at: number): string {
    return this.#source.language.syntax === 'calls' ? (this.argumentsAt(at)[0]?.value ?? UNKNOWN) : this.wordAt(at);
  }

  /** The object of the method that starts at `at`, as in `(OUT / "t1.tex").write_text(`. */
  receiverAt(at: number): string | undefined {
    const near = slice(this.#source, Math.max(0, at - LONGEST_TERM), at);
    if (!near.bare.endsWith('.')) return undefined;
    const line = slice(near, near.text.lastIndexOf('\n') + 1, -1);
    let start = line.bare.length;
    if (line.bare.endsWith(')'))
      start = line.spans.findIndex((span, index) => span > 0 && index + span === line.bare.length - 1);
    while (/\w/.test(line.bare.charAt(start - 1))) start--;
    return start < 0 || start === line.bare.length ? undefined : this.#expression(slice(line, start), at, 0);
  }

  /** The word of a command that starts at `at`, without its quotes. */
  wordAt(at: number, depth = 0): string {
    const rest = this.#source.text.slice(at, at + LONGEST_PATH);
    const word = /^(?:`?"[^"\n]*"'?|'[^'\n]*'|\$\([^()]*\)|`\w+'|:(?=[/\\])|[^\s,;:()"'|&])+/.exec(rest)?.[0] ?? '';
    return this.fillIn(word.replace(/`"|"'|"|^'(.*)'$/g, '$1'), at, depth);
  }

  fillIn(template: string, at: number, depth = 0): string {
    const filled = template.replace(this.#source.language.placeholder, (_, ...groups: unknown[]) => {
      const name = groups.slice(0, -2).find((group) => typeof group === 'string') ?? '';
      return TEMPORARY.test(name) ? NOWHERE : this.#variable(name, at, depth);
    });
    return filled.replace(/\$\{?BELAY_SCRATCH\}?/, NOWHERE).replace(/\\+/g, '/');
  }

  /** The value that it was last given before `at`. */
  #variable(name: string, at: number, depth: number): string {
    const places = this.#assignments.get(name) ?? [];
    const start = places[countBelow(places, at) - 1];
    if (start === undefined || depth > DEEPEST) return this.#shared.get(name.replace(/^\w+\./, '')) ?? UNKNOWN;
    const value = this.#values.get(start) ?? this.#valueAt(start, depth + 1);
    this.#values.set(start, value.length > LONGEST_PATH ? UNKNOWN : value);
    return this.#values.get(start) ?? UNKNOWN;
  }

  #valueAt(start: number, depth: number): string {
    if (this.#source.language.syntax === 'commands') {
      const isComputed = COMPUTED.test(this.#source.text.slice(start, start + LONGEST_TERM));
      return (!isComputed && this.wordAt(start, depth)) || UNKNOWN;
    }
    const [value] = split(slice(this.#source, start), '\n;,', 1);
    return value ? this.#expression(value, start, depth) : UNKNOWN;
  }

  #arguments(code: Code, at: number, depth: number): Argument[] {
    const given = split(code, ',;').filter(({ bare }) => bare);
    return given.map((argument) => {
      const [label = '', name] = /^([\w.]+)\s*=(?!=)/.exec(argument.bare) ?? [];
      return { name, value: this.#expression(slice(argument, label.length), at, depth) };
    });
  }

  #expression(code: Code, at: number, depth: number): string {
    if (depth > DEEPEST) return UNKNOWN;
    const parts = split(trim(code), '/').map((part) => split(part, '+*').map((term) => this.#term(term, at, depth)));
    return parts.map((terms) => terms.join('')).join('/');
  }

  #term(code: Code, at: number, depth: number): string {
    const { text, bare } = code;
    const [literal, prefix = ''] = /^([a-z]{0,3})" *"(?=$|\s*%|\.format\()/i.exec(bare) ?? [];
    if (literal) return this.fillIn(text.slice(prefix.length + 1, literal.length - 1), at, depth);
    if (/^[\w.]+$/.test(bare) && (this.#assignments.has(bare) || !TEMPORARY.test(bare)))
      return this.#variable(bare, at, depth);
    const [opening, name = ''] = /^(?:\w+::|\w+\.path\.|pathlib\.)?([\w.]*)\(/.exec(bare) ?? [];
    // Plain brackets hold one value. A bare `join` is that of os.path, and `path` that of R's fs.
    const build = builderNamed(name === 'join' || name === 'path' ? 'path.join' : name || 'str');
    if (opening && build && bare.endsWith(')') && !bare.includes(').')) {
      const given = this.#arguments(slice(code, opening.length), at, depth + 1);
      const values = given.flatMap((argument) => (argument.name ? [] : [argument.value]));
      return build(values, given.find((argument) => argument.name === 'sep')?.value) || '.';
    }
    return TEMPORARY.test(text.slice(0, LONGEST_TERM)) ? NOWHERE : UNKNOWN;
  }
}
