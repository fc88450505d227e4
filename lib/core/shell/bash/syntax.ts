// The only module that knows which parser is in use.
import { parse, type ParsedScript } from 'unbash';
import { checkLimit, Unreadable } from '../limits.ts';

export { forEachChild } from 'unbash';
export type * from 'unbash';

export function parseScript(text: string): ParsedScript {
  checkLimit('length', text.length);
  return parse(text);
}

/** A script inside a substitution has errors of its own, so each one is checked as it is entered. */
export function checkSyntax({ errors = [] }: ParsedScript): void {
  if (errors.some(({ message }) => /nesting/.test(message))) checkLimit('nesting', Infinity);
  const [first] = errors;
  if (!first) return;
  throw new Unreadable(
    `The command does not parse as bash: ${first.message} at character ${first.pos + 1}.`,
    'Correct the syntax. For long text, use the Write tool or a quoted heredoc.',
  );
}
