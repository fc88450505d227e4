import picomatch from 'picomatch';

export type Matcher = (path: string) => boolean;

const compiled = new Map<string, Matcher>();

/** Matches the paths that the globs name and all that is below them, less those that a `!glob` names. */
export function globMatcher(globs: readonly string[]): Matcher {
  const key = globs.join('\0');
  const matcher = compiled.get(key) ?? compile(globs);
  compiled.set(key, matcher);
  return matcher;
}

export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}!+@|]/g, '\\$&');
}

function compile(globs: readonly string[]): Matcher {
  const included = anyOf(globs.filter((glob) => !glob.startsWith('!')));
  const excluded = anyOf(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => included(path) && !excluded(path);
}

function anyOf(globs: string[]): Matcher {
  // Parentheses are folder names here, as in app/(auth)/.
  const plain = globs.map((glob) => glob.replace(/^\.\/|\/+$/g, '').replace(/[()]/g, '\\$&'));
  const matches = picomatch(
    plain.flatMap((glob) => (glob ? [glob, `${glob}/**`] : [])),
    { dot: true, flags: 's' },
  );
  return (path) => matches(path);
}
