/** Makes ASCII readable where UTF-16 was decoded as UTF-8: a whole file, or what PowerShell appended to one. */
export function narrowed(text: string): string {
  if (!text.includes('\0')) return text;
  // oxlint-disable-next-line no-control-regex
  return text.replace(/(?:[\t-~]\0){4,4096}(?:[\t-~]\0){0,3}/g, (run) => run.replaceAll('\0', ''));
}
