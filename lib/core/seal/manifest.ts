import { posix } from 'node:path';
import { Problem } from '../system/errors.ts';
import { oneLine } from '../text/shape.ts';

export const MANIFEST = '.claude/belay.sha256';

/** SHA-256 by path, relative to the project. */
export type Hashes = Map<string, string>;

const LINE = /^(\\?)([\da-f]{64}) [ *](?:\.\/)?(.+)$/is;
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r' };
const UNESCAPES = Object.fromEntries(Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]));

/** As `sha256sum` writes it: a line whose name has escapes starts with a backslash. */
export function formatManifest(hashes: Hashes): string {
  const lines = [...hashes.keys()].sort().map((path) => {
    const name = path.replace(/[\\\n\r]/g, (character) => ESCAPES[character] ?? character);
    return `${name === path ? '' : '\\'}${hashes.get(path)}  ${name}\n`;
  });
  return lines.join('');
}

export function parseManifest(text: string): Hashes {
  const hashes: Hashes = new Map();
  for (const [index, line] of text.split('\n').entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, escaped, hash, name = ''] = LINE.exec(line) ?? [];
    const path = escaped ? name.replace(/\\./g, (escape) => UNESCAPES[escape] ?? escape) : name;
    if (!hash || posix.isAbsolute(path) || path.split('/').includes('..')) {
      throw new Problem(
        `Line ${index + 1} of ${MANIFEST} is not a SHA-256 and a path in the project: ${oneLine(line, 100)}. ` +
          'Restore the file, or seal again with: belay seal',
      );
    }
    hashes.set(path, hash.toLowerCase());
  }
  return hashes;
}
