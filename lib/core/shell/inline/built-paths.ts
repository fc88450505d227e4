// The functions with which Python, R, Node, Julia and Ruby put a path together.
import { byName } from '../options.ts';
import { UNKNOWN } from '../types.ts';

/** `separator` is the value of a `sep` argument. */
type Builder = (parts: string[], separator?: string) => string;

const joinedBy =
  (usual: string): Builder =>
  (parts, separator = usual) =>
    parts.join(separator);

/** An absolute part starts the path again. */
const resolved: Builder = (parts) => {
  const root = parts.findLastIndex((part) => part.startsWith('/'));
  return parts.slice(Math.max(root, 0)).join('/');
};

export const builderNamed = byName<Builder>({
  'Path PurePath PosixPath path.join path.resolve joinpath': resolved,
  'file.path here File.join projectdir': joinedBy('/'),
  'paste0 str_c string glue str_glue': joinedBy(''),
  paste: joinedBy(' '),
  'str String abspath realpath normpath normalizePath': ([path = UNKNOWN]) => path,
  sprintf: ([template = UNKNOWN, ...values]) => filled(template, /%[\d.]{0,9}[sdif]/g, values),
});

/** Puts the values, in order, where the template has placeholders. */
export function filled(template: string, placeholder: RegExp, values: string[]): string {
  let used = 0;
  return template.replace(placeholder, () => values[used++] ?? UNKNOWN);
}
