import { basename, dirname, join } from 'node:path';
import { parseObject } from '../../text/json.ts';
import type { Transcripts } from '../client.ts';
import { asFields, optional } from '../payload.ts';
import { transcriptsAt, type PastCommand, type Spending } from '../transcript.ts';

interface Line {
  type?: unknown;
  cwd?: unknown;
  /** Older clients nest a subagent's line here. */
  data?: { message?: Line };
  gitBranch?: unknown;
  timestamp?: unknown;
  message?: { id?: unknown; content?: unknown; usage?: Record<string, unknown> };
  requestSessionId?: unknown;
  totalCostUSD?: unknown;
  hasUnknownModelCost?: unknown;
}

export const transcripts: Transcripts = {
  folders: ['projects'],
  ofSubagents: (transcript) => transcriptsAt(join(transcript.replace(/\.jsonl$/, ''), 'subagents')),
  spendingIn,
  commandReader: () => commandsIn,
};

function spendingIn(bytes: Buffer, path: string): Spending | undefined {
  // Most of a transcript is tool output, which is not worth parsing.
  if (!bytes.includes('"usage"') && !bytes.includes('"cost-state"')) return undefined;
  const {
    type,
    message,
    timestamp,
    requestSessionId: origin,
    totalCostUSD,
    hasUnknownModelCost,
  }: Line = parseObject(bytes);
  if (type === 'cost-state') {
    return { costUsd: typeof totalCostUSD === 'number' && !hasUnknownModelCost ? totalCostUSD : undefined };
  }
  if (type !== 'assistant' || typeof message?.id !== 'string') return undefined;
  const amount = (key: string) => Number(message.usage?.[key]) || 0;
  const tokens = {
    input: amount('input_tokens'),
    output: amount('output_tokens'),
    cacheRead: amount('cache_read_input_tokens'),
    cacheWrite: amount('cache_creation_input_tokens'),
  };
  const copiedFrom = typeof origin === 'string' ? join(dirname(path), `${basename(origin)}.jsonl`) : undefined;
  return { message: message.id, tokens, at: Date.parse(String(timestamp)) || undefined, copiedFrom };
}

function commandsIn(line: Buffer): PastCommand[] {
  if (!line.includes('"tool_use"') || !line.includes('"Bash"')) return [];
  const { cwd, gitBranch, timestamp, data, ...own }: Line = parseObject(line);
  const { type, message } = data?.message ?? own;
  if (type !== 'assistant' || !Array.isArray(message?.content)) return [];
  const place = {
    cwd: typeof cwd === 'string' ? cwd : '',
    branch: (typeof gitBranch === 'string' && gitBranch) || undefined,
  };
  return message.content.map(asFields).flatMap((block) => {
    const command = optional(asFields(block.input), 'command');
    if (block.name !== 'Bash' || command === undefined) return [];
    return { id: optional(block, 'id'), command, ...place, at: Date.parse(String(timestamp)) };
  });
}
