import { totalTokens, type Tokens } from '../../core/journal/entry.ts';
import type { Row } from '../../core/text/rows.ts';
import { oneLine } from '../../core/text/shape.ts';
import { dollars, roughly } from '../../core/text/units.ts';

const LABEL_WIDTH = 9;

export function describeUsage({ tokens, costUsd }: { tokens?: Tokens; costUsd?: number }): string {
  const amount = tokens ? `${roughly(totalTokens(tokens))} tokens` : 'tokens unknown';
  return `${amount}, ${costUsd === undefined ? 'cost unknown' : dollars(costUsd)}`;
}

export function times(amount: number): string {
  return ['once', 'twice'][amount - 1] ?? `${amount} times`;
}

/** Texts in a column beside their label, at most `most` of them. */
export function labelled(label: string, texts: (string | false | undefined)[], most = 4): Row[] {
  const all = texts.filter((text) => typeof text === 'string');
  const shown = all.length > most ? [...all.slice(0, most - 1), `and ${all.length - most + 1} more`] : all;
  return shown.map((text, index) => ({ text: oneLine(text, 700), lead: margin(index === 0 ? label : '') }));
}

export function margin(label: string): string {
  return `  ${label.padEnd(LABEL_WIDTH)}`;
}
