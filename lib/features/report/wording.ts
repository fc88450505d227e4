import { totalTokens, type Tokens } from '../../core/journal/entry.ts';
import { oneLine } from '../../core/text/shape.ts';
import { dollars, roughly } from '../../core/text/units.ts';

const WIDTH = 78;
const LABEL_WIDTH = 9;

export function describeUsage({ tokens, costUsd }: { tokens?: Tokens; costUsd?: number }): string {
  const amount = tokens ? `${roughly(totalTokens(tokens))} tokens` : 'tokens unknown';
  return `${amount}, ${costUsd === undefined ? 'cost unknown' : dollars(costUsd)}`;
}

export function times(amount: number): string {
  return ['once', 'twice'][amount - 1] ?? `${amount} times`;
}

/** Texts in a column beside their label, at most `most` of them. */
export function labelled(label: string, texts: (string | false | undefined)[], most = 4): string[] {
  const all = texts.filter((text) => typeof text === 'string');
  const shown = all.length > most ? [...all.slice(0, most - 1), `and ${all.length - most + 1} more`] : all;
  return shown.flatMap((text, index) => wrap(text, margin(index === 0 ? label : '')));
}

export function margin(label: string): string {
  return `  ${label.padEnd(LABEL_WIDTH)}`;
}

/** Recorded text loses its own line breaks here, so it cannot pose as a line of the report. */
export function wrap(text: string, lead = '', indent = lead.length): string[] {
  const room = WIDTH - Math.max(indent, lead.length);
  const lines = oneLine(text, 400).match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S{${room}}`, 'gu')) ?? [];
  return lines.map((line, index) => (index === 0 ? lead : ' '.repeat(indent)) + line);
}
