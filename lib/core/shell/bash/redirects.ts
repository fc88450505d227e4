import { UNKNOWN } from '../types.ts';
import type { End } from './state.ts';
import type { HereDoc, Redirection } from './syntax.ts';
import type { Context } from './trace.ts';
import { expandParts, expandText, expandWord } from './words.ts';

interface Target {
  path: string;
  partial: boolean;
  isStdout: boolean;
}

/** Runs `body` with its input and output redirected, and records the files that are written. */
export function withRedirects(
  redirects: readonly Redirection[],
  context: Context,
  body: (inner: Context) => End[],
): End[] {
  if (redirects.length === 0) return body(context);
  const { trace, state } = context;
  const inner = { ...context };
  const targets: Target[] = [];
  for (const redirect of redirects) {
    const descriptor = redirect.descriptor && ('value' in redirect.descriptor ? redirect.descriptor.value : -1);
    if (redirect.type === 'HereDoc') inner.stdin = heredocText(redirect, context);
    else if (!redirect.target) continue;
    else if (redirect.type === 'HereString') inner.stdin = `${expandText(redirect.target, context)}\n`;
    else {
      const { operator } = redirect;
      const paths = expandWord(redirect.target, context);
      const isStdout = operator !== '<>' && (descriptor ?? 1) === 1;
      if (operator === '<')
        Object.assign(inner, { stdin: trace.textOf(paths[0] ?? '', state.cwd) ?? UNKNOWN, stdinFile: paths[0] });
      if (operator === '<' || operator === '<&') continue;
      if (isStdout) inner.out = [];
      const files = operator === '>&' ? paths.filter((path) => !/^(\d*-?|\uE000)$/.test(path)) : paths;
      targets.push(...files.map((path) => ({ path, partial: operator.endsWith('>>'), isStdout })));
    }
  }

  const earlier = trace.commands.length;
  const ends = body(inner);
  const by = trace.commands.length > earlier ? trace.commands.at(-1) : undefined;
  for (const { path, partial, isStdout } of context.elsewhere ? [] : targets) {
    const text = isStdout ? inner.out.join('') : UNKNOWN;
    trace.record({ kind: 'write', path, partial, text }, state.cwd, by);
  }
  return ends;
}

function heredocText({ body, operator }: HereDoc, context: Context): string {
  const expanded = body.parts ? expandParts(body.parts, context) : body.text;
  const text = operator === '<<-' ? expanded.replace(/^\t+/gm, '') : expanded;
  const expansions = (body.parts ?? []).filter((part) => part.type !== 'Literal').map((part) => part.text);
  context.trace.heredocs.push({ source: body.text, text, expansions });
  return text;
}
