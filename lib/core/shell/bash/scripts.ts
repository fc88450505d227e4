import { isKnown } from '../types.ts';
import { goesOn, statesOf, type End } from './state.ts';
import { parseScript, type SyntaxNode } from './syntax.ts';
import { deeper, type Context } from './trace.ts';

/** Runs text in the current shell, as `eval` does. */
export function runText(text: string, context: Context): End[] {
  context.trace.spend('text', text.length * 8);
  return context.trace.walk(parseScript(text), deeper(context, { lenient: context.lenient || !isKnown(text) }));
}

/** Runs a script in a shell of its own, and then the traps that it set. */
export function runScript(script: string | SyntaxNode, context: Context): void {
  const inner = { ...context, state: { ...context.state, traps: [] } };
  const ends = typeof script === 'string' ? runText(script, inner) : context.trace.walk(script, inner);
  // An early exit may come before the variables that a trap names are set, when it has nothing to clean up yet.
  const latest = ends.some(goesOn) ? ends.filter(goesOn) : ends.slice(-1);
  for (const state of statesOf(latest)) for (const trap of state.traps) runText(trap, { ...context, state, out: [] });
}
