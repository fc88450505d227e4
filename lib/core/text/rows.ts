import wrapAnsi from 'wrap-ansi';
import { clip, printable } from './shape.ts';

/** A line that is broken to fit. Recorded text loses its own line breaks, so it cannot pose as another row. */
export interface Row {
  text: string;
  lead?: string;
  /** Of the lines after the first. By default they stand under the text. */
  indent?: number;
  /** For a command that must stay whole: another that is shown where this does not fit. */
  shorter?: string;
}

const LONGEST_TEXT = 1500;
const NARROWEST_COLUMN = 20;

export function fitRows(rows: Row[], width: number): string {
  return rows.flatMap((row) => linesOf(row, width)).join('\n');
}

function linesOf({ text, lead = '', indent = lead.length, shorter }: Row, width: number): string[] {
  const room = width - Math.max(indent, lead.length);
  // A lead that leaves no room gets a line of its own.
  if (room < NARROWEST_COLUMN && lead.trim())
    return [{ text: lead }, { text, lead: '    ', shorter }].flatMap((row) => linesOf(row, width));
  const flat = clip(printable(text.replace(/\s*[\t\n\r]\s*/g, ' ').trim()), LONGEST_TEXT);
  const isShort = flat.length <= room && /^[ -~]*$/.test(flat);
  const lines = isShort ? [flat] : wrapAnsi(flat, Math.max(1, room), { hard: true }).split('\n');
  if (shorter && lines.length > 1) return linesOf({ text: shorter, lead, indent }, width);
  return lines.map((line, index) => (index === 0 ? lead : ' '.repeat(indent)) + line);
}
