import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** A line as the client writes one for each content block of a reply. */
export function replyLine(id, output_tokens = 7, text = 'done') {
  const usage = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 30, output_tokens };
  return `${JSON.stringify({ message: { id, content: [{ type: 'text', text }], usage }, type: 'assistant' })}\n`;
}

export function costLine(totalCostUSD, hasUnknownModelCost = false) {
  return `${JSON.stringify({ type: 'cost-state', totalCostUSD, hasUnknownModelCost })}\n`;
}

export function appendLines(path, ...lines) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, lines.join(''));
}
