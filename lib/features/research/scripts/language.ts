/** `figure` and `table` always make an exhibit. `text` and `data` make one only if the file's name says so. */
export type SaveKind = 'figure' | 'table' | 'text' | 'data';

/**
 * What a language looks like. Where its syntax is `calls`, a site (`saves`, `runs`) ends at the bracket that opens the
 * arguments. Where it is `commands`, a site ends just before the path. All patterns but `draws` and `copies` are global.
 */
export interface Language {
  syntax: 'calls' | 'commands';
  extension: string;
  /** Finds each `comment` and `string`, by named group. */
  tokens: RegExp;
  /** Puts each statement on a line of its own. */
  unfold?: (code: string) => string;
  /** Captures the name, and ends where the value starts. */
  assignment: RegExp;
  /** A part of a string that is filled in, with the expression in its first group that matches. */
  placeholder: RegExp;
  saves: Partial<Record<SaveKind, RegExp>>;
  runs: RegExp;
  /** For a runner: finds each command, or each rule with its recipe. */
  statements?: RegExp;
  /** The scripts that the code loads without naming their files. */
  loads?: (code: string) => string[];
  /** Draws from a distribution. Sampling and shuffling real rows is not that. */
  draws?: RegExp;
  reads?: RegExp;
  copies: RegExp;
}

/** A site for any of the space-separated patterns, followed by its arguments. */
export function calls(names: string): RegExp {
  return new RegExp(`\\b(?:${names.trim().replace(/\s+/g, '|')})[ \\t]*\\(`, 'g');
}

export function tokens(comments: RegExp[], strings: RegExp[]): RegExp {
  const anyOf = (patterns: RegExp[]) => patterns.map(({ source }) => source).join('|');
  return new RegExp(`(?<comment>${anyOf(comments)})|(?<string>${anyOf(strings)})`, 'gm');
}
