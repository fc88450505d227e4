import { UNKNOWN } from '../types.ts';
import { assignAll, builtinNamed } from './builtins.ts';
import { runProgram } from './programs.ts';
import { withRedirects } from './redirects.ts';
import { assign, either, restore, type End, type State } from './state.ts';
import type { Assignment, Command, Function as Definition } from './syntax.ts';
import { deeper, lookUp, type Context } from './trace.ts';
import { expandText, expandWord } from './words.ts';

/** A simple command: assignments, then a function, a builtin or a program. */
export function runSimple(node: Command, context: Context): End[] {
  const declared = node.args.filter((arg) => arg.type === 'Assignment');
  const words = [node.name ?? [], node.args]
    .flat()
    .flatMap((word) => (word.type === 'Word' ? expandWord(word, context) : []));
  const prefix = node.prefix.filter((item) => item.type === 'Assignment');
  return withRedirects(node.redirects, context, (inner) => {
    const state = prefix.reduce(
      (sofar, item) => evaluate(item, { ...inner, state: sofar }, words.length > 0),
      inner.state,
    );
    if (words.length === 0) return either(state);
    if (declared.length > 0) {
      const assigned = declared.reduce((sofar, item) => evaluate(item, { ...inner, state: sofar }, false), state);
      return either(assignAll([...words, ...declared.map(({ name }) => name)], { ...inner, state: assigned }));
    }
    const ends = invoke(words, { ...inner, state });
    const names = prefix.map(({ name }) => name);
    return names.length > 0 ? ends.map((end) => ({ ...end, state: restore(end.state, names, inner.state) })) : ends;
  });
}

function evaluate({ name, value, append, index }: Assignment, context: Context, exported: boolean): State {
  const before = append || index ? (lookUp(name, context) ?? []) : [];
  if (value.type === 'ArrayValue') {
    const values = [...before, ...value.elements.flatMap((word) => expandWord(word, context))];
    return assign(context.state, name, values, exported);
  }
  const text = expandText(value, context);
  if (index) expandText(index, context);
  return assign(context.state, name, index ? [...before, text] : [(before[0] ?? '') + text], exported);
}

function invoke(words: string[], context: Context): End[] {
  const definition = context.state.functions.get(words[0] ?? '');
  if (definition) return call(definition, words.slice(1), context);
  const start = words.findIndex((word) => word !== 'builtin' && word !== 'command');
  const builtin = builtinNamed(words[start] ?? '');
  if (builtin) return builtin(words.slice(start + 1), context, words[start] ?? '');
  runProgram(words, context);
  return either(context.state);
}

function call({ name: { value: name }, body }: Definition, args: string[], context: Context): End[] {
  const { state, calls, trace } = context;
  // Two levels show all that a recursive function does.
  if (calls.filter((running) => running.name === name).length > 1) {
    context.out.push(UNKNOWN);
    return either(state);
  }
  const locals = new Set(['@']);
  const ends = trace.walk(
    body,
    deeper(context, { state: assign(state, '@', args), calls: [...calls, { name, locals }] }),
  );
  return ends.map((end) => ({
    state: restore(end.state, locals, state),
    status: end.status === 'return' ? 'either' : end.status,
  }));
}
