// oxlint-disable-next-line no-control-regex
const UNPRINTABLE = /[\0-\x08\x0B-\x1F\x7F-\x9F\u2028-\u202E\u2066-\u2069]/g;

/** Text that cannot steer a terminal. Tabs and newlines stay. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '?');
}

export function oneLine(text: string, limit = 200): string {
  return clip(printable(text.replace(/\s+/g, ' ').trim()), limit);
}

/** For text that is yet to be redacted. It is cut between words, since half a secret is no longer recognised. */
export function inWholeWords(text: string, limit: number): string {
  const line = oneLine(text, limit + 1);
  return line.length > limit ? `${line.slice(0, limit - 1).replace(/[!-~]+$|[\uD800-\uDBFF]$/, '')}…` : line;
}

export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, Math.max(0, limit - 1)).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** The text, or as many of its lines as fit in `limit` together with a last line on where the rest is. */
export function fitLines(text: string, limit: number, whereRest: (linesLeft: number) => string): string {
  if (text.length <= limit) return text;
  const lineCount = text.split('\n').length;
  const room = limit - whereRest(lineCount).length - 1;
  const lineEnd = text.lastIndexOf('\n', room);
  const kept = lineEnd > room / 2 ? text.slice(0, lineEnd) : clip(text, room);
  return `${kept}\n${whereRest(Math.max(1, lineCount - kept.split('\n').length))}`;
}

/** "a, b, c and 4 more" */
export function listSome(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function joinLines(parts: readonly (string | false | undefined)[], separator = '\n'): string {
  return parts.filter(Boolean).join(separator);
}

/** One word of a command that is shown for someone to run. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Slack and notify-send both read these three characters as markup. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function swapCase(text: string): string {
  return text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase();
}

/** The same text with its accents composed and decomposed, where that differs. */
export function otherForms(text: string): string[] {
  return /^[ -~]*$/.test(text) ? [] : [text.normalize('NFC'), text.normalize('NFD')].filter((form) => form !== text);
}

/** The start and the end of a long text, cut between words where there are any. */
export function bothEnds(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2) - 3;
  const head = text.slice(0, half).replace(/\s\S{0,30}$|[\uD800-\uDBFF]$/, '');
  return `${head} […] ${text.slice(-half).replace(/^\S{0,30}\s|^[\uDC00-\uDFFF]/, '')}`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 8);
}
