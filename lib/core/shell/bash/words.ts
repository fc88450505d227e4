import { dirname, join } from 'node:path';
import { UNKNOWN } from '../types.ts';
import { BRACE_MARKS, expandBraces } from './braces.ts';
import { expandParameter, plainParameter } from './parameters.ts';
import { runScript } from './scripts.ts';
import { forEachChild, type ParsedScript, type SyntaxNode, type Word, type WordPart } from './syntax.ts';
import { deeper, lookUp, type Context } from './trace.ts';

/** Private characters that mark where a word splits, and that it was quoted and so stays even when empty. */
const SPLIT = '\uE001';
const QUOTED = '\uE002';

/** The arguments that a word becomes. Substitutions in it are walked on the way. */
export function expandWord(word: Word, context: Context): string[] {
  const marked = withHome(word, render(word, context, false), context);
  if (!word.parts) return [marked];
  const hasBraces = word.parts.some((part) => part.type === 'BraceExpansion');
  const fields = (hasBraces ? expandBraces(marked) : [marked]).flatMap((text) => text.split(SPLIT));
  context.trace.spend('steps', fields.length >> 4);
  return fields.filter(Boolean).map((field) => field.replaceAll(QUOTED, ''));
}

/** The text of a word that is not split, such as the value of an assignment. */
export function expandText(word: Word, context: Context): string {
  return unmarked(withHome(word, render(word, context, true), context));
}

export function expandParts(parts: readonly WordPart[], context: Context): string {
  return unmarked(renderAll(parts, context, true));
}

/** Walks the substitutions in a test or in arithmetic, whose own value does not matter. */
export function walkSubstitutions(node: SyntaxNode, context: Context): void {
  const waiting = [node];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if (next.type === 'Script') outputOf(next, context);
    else forEachChild(next, (child) => waiting.push(child));
  }
}

function render({ parts, value }: Word, context: Context, quoted: boolean): string {
  return parts ? renderAll(parts, context, quoted) : value;
}

function renderAll(parts: readonly WordPart[], context: Context, quoted: boolean): string {
  return parts.map((part) => renderPart(part, context, quoted)).join('');
}

function renderPart(part: WordPart, context: Context, quoted: boolean): string {
  const fields = (values: string[]) => {
    const text = values.join(SPLIT);
    context.trace.spend('text', text.length);
    return quoted ? text : text.replace(/[ \t\n]+/g, SPLIT);
  };
  switch (part.type) {
    case 'Literal':
      return part.value;
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return QUOTED + part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return (part.text.includes('@') ? '' : QUOTED) + renderAll(part.parts, context, true);
    case 'SimpleExpansion':
      return fields(plainParameter(part.text.slice(1), context));
    case 'ParameterExpansion':
      return fields(expandParameter(part, context, (word) => expandText(word, deeper(context))));
    case 'CommandExpansion':
      return fields([outputOf(part.script, context).trimEnd()]);
    case 'ProcessSubstitution':
      return context.trace.pipeWith(outputOf(part.script, context));
    case 'BraceExpansion':
      return quoted ? part.text : markBraces(part, context);
    case 'Glob':
      walkSubstitutions(part, context);
      return part.value;
    case 'ExtendedGlob':
      walkSubstitutions(part, context);
      return '*';
    case 'ArithmeticExpansion':
      walkSubstitutions(part, context);
      return '1';
  }
}

function markBraces({ text, parts }: Extract<WordPart, { type: 'BraceExpansion' }>, context: Context): string {
  const mark = (literal: string) =>
    literal.replace(/\\(.)|[{,}]/gs, (sign, escaped?: string) => escaped ?? BRACE_MARKS[sign] ?? sign);
  if (!parts) return mark(text);
  const inside = parts.map((part) => (part.type === 'Literal' ? mark(part.text) : renderPart(part, context, false)));
  return mark('{') + inside.join('') + mark('}');
}

function outputOf(script: ParsedScript | undefined, context: Context): string {
  if (!script) return UNKNOWN;
  const out: string[] = [];
  runScript(script, deeper(context, { out }));
  return out.join('');
}

function withHome({ text }: Word, value: string, context: Context): string {
  const [tilde, label = '', user] = /^(\w+=)?~([\w+-]*)(?=\/|$)/.exec(text) ?? [];
  if (!tilde) return value;
  const variable = user === '+' ? 'PWD' : user === '-' ? 'OLDPWD' : 'HOME';
  const folder = lookUp(variable, context)?.[0] ?? UNKNOWN;
  return label + (user && variable === 'HOME' ? join(dirname(folder), user) : folder) + value.slice(tilde.length);
}

function unmarked(text: string): string {
  return text.replaceAll(QUOTED, '').replaceAll(SPLIT, ' ');
}
