// The only module that knows which parser is in use.
import { forEachChild, parse, type ParsedScript, type SyntaxNode } from 'unbash';
import { checkLimit, Unreadable } from '../limits.ts';
import { asBash, withPlainRedirects } from './zsh.ts';

export { forEachChild } from 'unbash';
export type * from 'unbash';

/** Rewriting takes more than linear time. */
const LONGEST_ZSH = 20_000;

export function parseScript(text: string): ParsedScript {
  checkLimit('length', text.length);
  const plain = withPlainRedirects(text);
  const script = parse(plain);
  if (text.length > LONGEST_ZSH || !hasErrors(script, /[$<]\(|`/.test(plain))) return script;
  const asZsh = parse(asBash(plain));
  return hasErrors(asZsh, true) ? script : asZsh;
}

function hasErrors(script: ParsedScript, inSubstitutions: boolean): boolean {
  const waiting: SyntaxNode[] = [script];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if (next.type === 'Script' && (next as ParsedScript).errors?.length) return true;
    if (inSubstitutions) forEachChild(next, (child) => waiting.push(child));
  }
  return false;
}

/** A script inside a substitution has errors of its own, so each one is checked as it is entered. */
export function checkSyntax({ errors = [] }: ParsedScript): void {
  if (errors.some(({ message }) => /nesting/.test(message))) checkLimit('nesting', Infinity);
  const [first] = errors;
  if (!first) return;
  throw new Unreadable(
    `The command does not parse as bash or zsh: ${first.message} at character ${first.pos + 1}.`,
    'Correct the syntax. For long text, write a file or use a quoted heredoc.',
  );
}
