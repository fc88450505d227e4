// Control flow. Every branch is walked, each with the states in which it can be reached.
import { UNKNOWN } from '../types.ts';
import { withRedirects } from './redirects.ts';
import { runScript } from './scripts.ts';
import { runSimple } from './simple.ts';
import { assign, distinct, either, goesOn, statesOf, type End } from './state.ts';
import type * as Syntax from './syntax.ts';
import { checkSyntax } from './syntax.ts';
import { deeper, lookUp, type Context } from './trace.ts';
import { expandWord, walkSubstitutions } from './words.ts';

type Step = (context: Context) => End[];

export function walk(node: Syntax.SyntaxNode, context: Context): End[] {
  const { state, trace } = context;
  trace.spend('steps', node.type === 'Command' ? 1 + (state.variables.size >> 5) : 0);
  switch (node.type) {
    case 'Script':
      if (!context.lenient) checkSyntax(node);
      return walkList(node.commands, context);
    case 'CompoundList':
      return walkList(node.commands, deeper(context));
    case 'Command':
      return runSimple(node, context);
    case 'AndOr':
      return walkAndOr(node, context);
    case 'Pipeline':
      return walkPipeline(node, context);
    case 'Redirected':
      return withRedirects(node.redirects, context, (inner) => walk(node.command, inner));
    case 'BraceGroup':
      return walk(node.body, context);
    case 'Subshell':
    case 'Coproc':
      runScript(node.body, context);
      return either(state);
    case 'Function':
      return either({ ...state, functions: new Map(state.functions).set(node.name.value, node) });
    case 'If':
      return walkIf(node, context);
    case 'Case':
      for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) walkSubstitutions(word, context);
      return distinct([...node.items.flatMap((item) => walk(item.body, context)), ...either(state)]);
    case 'For':
    case 'Select':
      return walkFor(node, context);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) walkSubstitutions(part, context);
      return loop([(inner) => walk(node.body, inner)], context);
    case 'While':
      return walkWhile(node, context);
    default:
      walkSubstitutions(node, context);
      return either(state);
  }
}

/** Runs `step` after the ends that `when` picks, and passes the others on. */
function after(ends: End[], when: (end: End) => boolean, context: Context, step: Step): End[] {
  const next = statesOf(ends.filter(when)).flatMap((state) => step({ ...context, state }));
  return distinct([...ends.filter((end) => !when(end)), ...next]);
}

function split(ends: End[]): End[] {
  return ends.flatMap(({ state, status }): End[] =>
    (status === 'either' ? (['ok', 'failed'] as const) : [status]).map((one) => ({ state, status: one })),
  );
}

const succeeded = ({ status }: End) => status === 'ok';
const failed = ({ status }: End) => status === 'failed';

function walkList(statements: readonly Syntax.Statement[], context: Context): End[] {
  let ends = either(context.state);
  for (const { command, background } of statements) {
    ends = after(ends, goesOn, context, (inner) => {
      const results = walk(command, inner);
      inner.trace.detaches ||= Boolean(background);
      if (background) return either(inner.state);
      const stops = inner.state.strict && !inner.tested && command.type === 'Command';
      return stops ? results.map((end) => (failed(end) ? { ...end, status: 'exit' } : end)) : results;
    });
  }
  return ends;
}

function walkAndOr({ commands, operators }: Syntax.AndOr, context: Context): End[] {
  let ends: End[] = [{ state: context.state, status: 'ok' }];
  commands.forEach((command, index) => {
    const isFallback = operators[index - 1] === '||';
    // What a fallback prints is not added to what the first choice printed.
    const inner = { ...context, tested: context.tested || index < operators.length, ...(isFallback && { out: [] }) };
    ends = after(split(ends), isFallback ? failed : succeeded, inner, (next) => walk(command, next));
  });
  return ends;
}

function walkPipeline({ commands, prefixes }: Syntax.Pipeline, context: Context): End[] {
  const [only] = commands;
  if (only && commands.length === 1) {
    const ends = walk(only, context);
    if (prefixes.filter(({ type }) => type === 'Negation').length % 2 === 0) return ends;
    return ends.map((end) =>
      succeeded(end) ? { ...end, status: 'failed' } : failed(end) ? { ...end, status: 'ok' } : end,
    );
  }
  let { stdin } = context;
  for (const command of commands) {
    const out: string[] = [];
    walk(command, { ...context, stdin, out });
    stdin = out.join('');
    context.trace.spend('text', stdin.length);
  }
  context.out.push(stdin ?? '');
  return either(context.state);
}

function walkIf(node: Syntax.If, context: Context): End[] {
  const done: End[] = [];
  let untaken: End[] = [{ state: context.state, status: 'failed' }];
  for (const branch of [node, ...node.elif]) {
    const tested = split(after(untaken, failed, { ...context, tested: true }, (inner) => walk(branch.clause, inner)));
    untaken = tested.filter(failed);
    const taken = tested.filter((end) => !failed(end));
    done.push(...after(taken, succeeded, context, (inner) => walk(branch.then, inner)));
  }
  const otherwise: Step = (inner) => (node.else ? walk(node.else, inner) : either(inner.state));
  return distinct([...done, ...after(untaken, failed, context, otherwise)]);
}

function walkFor({ name, wordlist, body }: Syntax.For | Syntax.Select, context: Context): End[] {
  const items = wordlist?.flatMap((word) => expandWord(word, context)) ?? lookUp('@', context) ?? [UNKNOWN];
  const round =
    (item: string): Step =>
    (inner) =>
      walk(body, { ...inner, state: assign(inner.state, name.value, [item]) });
  return loop([...new Set(items)].map(round), context);
}

/** One round, or for `while read`, one for each line of input that is known. */
function walkWhile({ clause, body }: Syntax.While, context: Context): End[] {
  const round =
    (stdin: string | undefined): Step =>
    (inner) => {
      const tested = walk(clause, { ...inner, stdin, tested: true });
      return [...tested, ...after(tested, goesOn, { ...inner, stdin: UNKNOWN }, (next) => walk(body, next))];
    };
  const lines = [...new Set(context.stdin?.split('\n'))].filter(Boolean);
  return loop((lines.length > 0 ? lines : [undefined]).map(round), context);
}

function loop(rounds: Step[], context: Context): End[] {
  let ends = either(context.state);
  for (const round of rounds) {
    ends = after(ends, goesOn, context, round).map((end) =>
      end.status === 'break' ? { ...end, status: 'either' } : end,
    );
  }
  return ends;
}
