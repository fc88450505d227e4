// A file's content without what differs from one build to the next.
import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { hashOf } from '../../../core/seal/hash.ts';
import { unless } from '../../../core/system/errors.ts';
import { MEGABYTE } from '../../../core/text/units.ts';
import { extensionOf } from '../scripts/paths.ts';

const PDF_DATES = /\/(?:Creation|Mod)Date\s*\([^)]*\)|\/ID\s*\[[^\]]*\]|<xmp(?:MM)?:\w*(?:Date|ID)>[^<]*/g;
/** Lengths and offsets, which shift with the length of a date. */
const PDF_LAYOUT = /\/Length \d+|\bobj\s+\d+\s+endobj|^\d{10} \d{5} [nf]|\bstartxref\s+\d+/gm;
const DATES: Record<string, RegExp> = {
  eps: /^%%CreationDate:.*/gm,
  svg: /<dc:date>[^<]*/g,
  // stargazer and xtable date their tables in a comment.
  tex: /^%.*\n/gm,
};

export function comparableHash(file: string): string {
  const [text, type] = [readFileSync(file, 'latin1'), extensionOf(file)];
  if (type === 'pdf') return hashOf(withStreamsOpened(text).replace(PDF_DATES, '').replace(PDF_LAYOUT, ''));
  const dates = DATES[type];
  return hashOf(dates instanceof RegExp ? text.replaceAll('\r\n', '\n').replace(dates, '') : text);
}

/** Newer PDFs keep their dates in compressed streams. */
function withStreamsOpened(pdf: string): string {
  const objects = pdf.split('endstream').map((object) => {
    const start = /\bstream\r?\n/.exec(object);
    if (!start) return object;
    const [head, packed] = [object.slice(0, start.index), object.slice(start.index + start[0].length)];
    if (/\/Type\s*\/XRef/.test(head)) return head;
    const body = unless(['Z_DATA_ERROR', 'Z_BUF_ERROR', 'Z_NEED_DICT', 'ERR_BUFFER_TOO_LARGE'], () =>
      inflateSync(Buffer.from(packed, 'latin1'), { maxOutputLength: 64 * MEGABYTE }).toString('latin1'),
    );
    if (!/\/Type\s*\/(ObjStm|Metadata)/.test(head)) return head + hashOf(body ?? packed);
    return head.replace(/\/First \d+/, '') + (body ?? packed).replace(/^[\d\s]+/, '');
  });
  return objects.join('');
}
