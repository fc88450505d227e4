/** A file name for any text (FNV-1a, twice). Not for security; node:crypto takes milliseconds to load. */
export function shortHash(text: string): string {
  let [first, second] = [0x811c9dc5, text.length];
  for (let index = 0; index < text.length; index++) {
    first = Math.imul(first ^ text.charCodeAt(index), 0x01000193);
    second = Math.imul(second ^ text.charCodeAt(index), 0x5bd1e995) ^ (second >>> 15);
  }
  return [first, second].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}
