// Reads a plain inline script for the files that it changes. It follows string literals, variables, `+` and `/`
// through calls, which the common languages all write alike. Everything else is unknown.
import { basename, dirname } from 'node:path';
import { checkLimit } from '../limits.ts';
import { UNKNOWN, type Effect, type Language } from '../types.ts';
import { ITEM, meaningOf, TRUE, type Call } from './inline-calls.ts';

const STRING = String.raw`[fFrRb]{0,2}(?:"""[^]*?"""|'''[^]*?'''|(?<!\\)"(?:[^"\\\n]|\\.)*"|(?<!\\)'(?:[^'\\\n]|\\.)*')|\x60[^\x60]*\x60`;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const LONGEST_VALUE = 4096;

export function readInline(code: string, language: Language, args: string[]) {
  const comment = language === 'node' ? String.raw`//.*|/\*[^]*?(?:\*/|$)` : '#.*';
  const tokens = code.match(new RegExp(String.raw`${comment}|${STRING}|[\w$]+|<-|::|[=!<>]=+|=>|\S|\n`, 'g')) ?? [];
  const reader = new Reader(
    tokens.filter((token) => !/^(#|\/[/*])/.test(token)),
    args,
  );
  reader.readUntil(undefined);
  return { effects: reader.effects, commands: reader.commands };
}

class Reader {
  readonly effects: Effect[] = [];
  readonly commands: (string | string[])[] = [];
  readonly #tokens: string[];
  readonly #args: string[];
  readonly #variables = new Map<string, string>();
  #at = 0;
  #depth = 0;
  #cwd = '';

  constructor(tokens: string[], args: string[]) {
    this.#tokens = tokens;
    this.#args = args;
  }

  /** Reads statements or arguments up to a closing bracket. */
  readUntil(closer: string | undefined, call: Call = { self: UNKNOWN, args: [], named: new Map() }): Call {
    checkLimit('nesting', ++this.#depth);
    let isNewItem = true;
    while (this.#at < this.#tokens.length && !(closer && this.#take(closer))) {
      if (this.#take('\n')) continue;
      if (this.#take(',')) {
        isNewItem = true;
        continue;
      }
      const name = this.#bindingName(closer);
      const value = this.#expression(call);
      if (name) call.named.set(name, value);
      else if (isNewItem) call.args.push(value);
      // Inside a call's parentheses, `name =` labels an argument.
      if (name && (closer !== ')' || !isNewItem || this.#tokens[this.#at] === ')')) this.#variables.set(name, value);
      isNewItem = false;
    }
    this.#depth--;
    return call;
  }

  #bindingName(closer: string | undefined): string | undefined {
    const ahead = this.#tokens.slice(this.#at, this.#at + 5).join(' ');
    const [whole, name] =
      (closer === '}' ? /^(\w+) (?:=|<-|in|of|:)(?= )/ : /^(\w+(?: \. \w+)?) (?:=|<-|in|of)(?= )/).exec(ahead) ?? [];
    if (!whole || !name) return undefined;
    const isLoop = this.#tokens.slice(Math.max(0, this.#at - 3), this.#at).includes('for');
    if (/ (in|of)$/.test(whole) && !isLoop) return undefined;
    this.#at += whole.split(' ').length;
    return name.replaceAll(' ', '');
  }

  #expression(around: Call): string {
    let value = this.#term(around);
    while (this.#tokens[this.#at] === '+' || this.#tokens[this.#at] === '/') {
      value += (this.#tokens[this.#at++] === '/' ? '/' : '') + this.#term(around);
    }
    return value.length > LONGEST_VALUE ? UNKNOWN : value;
  }

  #term(around: Call): string {
    const isPiped = /[>%]\n?$/.test(this.#tokens.slice(Math.max(0, this.#at - 2), this.#at).join(''));
    const token = this.#tokens[this.#at++] ?? '';
    const closer = Object.hasOwn(CLOSERS, token) ? CLOSERS[token] : undefined;
    let name = /^[\w$]+$/.test(token) ? token : '';
    let value = TRUE.test(name) ? name : (this.#variables.get(name) ?? this.#literal(token));
    if (closer) {
      const { args, named } = this.readUntil(closer);
      // The keys of an options object count as named arguments.
      for (const [key, item] of named) around.named.set(key, item);
      value = args.join(ITEM) || UNKNOWN;
    } else if (!name && value === UNKNOWN) return value;

    for (let self = UNKNOWN; ;) {
      if (this.#take('.') || this.#take('::')) {
        const member = this.#tokens[this.#at++] ?? '';
        [self, name] = [value, `${name}.${member}`];
        value = this.#variables.get(name) ?? propertyOf(self, member);
      } else if (this.#take('(')) {
        const call = this.readUntil(')', { self, args: [], named: new Map(), isPiped });
        [value, name, self] =
          name === 'require'
            ? [UNKNOWN, call.args[0]?.replace('node:', '') ?? '', UNKNOWN]
            : [this.#call(name, call), '', UNKNOWN];
      } else if (this.#take('[')) {
        const position = Number(this.#tokens[this.#at]);
        this.readUntil(']');
        [value, name] = [(name.endsWith('.argv') && this.#args[position - 1]) || UNKNOWN, ''];
      } else return value;
    }
  }

  #literal(token: string): string {
    const [, prefix, quote, text] = /^([fFrRb]{0,2})("""|'''|["'`])([^]*)\2$/.exec(token) ?? [];
    if (text === undefined) return UNKNOWN;
    if (quote !== '`' && !/f/i.test(prefix ?? '')) return text;
    return text.replace(/\$?\{([^{}]*)\}/g, (_, name: string) => this.#variables.get(name) ?? UNKNOWN);
  }

  #call(name: string, call: Call): string {
    const parts = name.split('.');
    const method = call.self === UNKNOWN ? undefined : meaningOf(`.${parts.at(-1)}`);
    const meaning =
      method ?? (parts.at(-2) ? meaningOf(parts.slice(-2).join('.')) : undefined) ?? meaningOf(parts.at(-1) ?? '');
    const { value = UNKNOWN, effects = [], command, cwd } = meaning?.(call) ?? {};
    const placed = (path: string) => (/^[/\uE000]/.test(path) ? path : this.#cwd + path);
    for (const effect of effects) {
      if (!effect.path.startsWith(UNKNOWN)) this.effects.push({ ...effect, path: placed(effect.path) });
    }
    if (command) this.commands.push(command.includes(ITEM) ? command.split(ITEM) : command);
    if (cwd) this.#cwd = `${placed(cwd)}/`;
    return value.length > LONGEST_VALUE ? UNKNOWN : value;
  }

  #take(token: string): boolean {
    const isNext = this.#tokens[this.#at] === token;
    if (isNext) this.#at++;
    return isNext;
  }
}

function propertyOf(path: string, name: string): string {
  if (path === UNKNOWN) return path;
  return name === 'parent' ? dirname(path) : name === 'name' ? basename(path) : UNKNOWN;
}
