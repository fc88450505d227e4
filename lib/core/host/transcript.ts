import { createReadStream, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Tokens } from '../journal/entry.ts';
import { unless } from '../system/errors.ts';
import { MEGABYTE } from '../text/units.ts';

/** What a line of a transcript says about usage. A cost covers the whole session up to that line. */
export type Spending = Message | { costUsd: number | undefined };

export interface Message {
  message: string;
  tokens: Tokens;
  at?: number;
  /** The transcript of the session that a fork took it from. */
  copiedFrom?: string;
}

/** The format is internal to the client, so nothing in it is taken on trust. */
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

const NEWLINE = 0x0a;

export function subagentTranscripts(transcript: string): string[] {
  const folder = join(transcript.replace(/\.jsonl$/, ''), 'subagents');
  const names = unless(['ENOENT', 'ENOTDIR'], () => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}

/** Reads the whole lines from byte `start` on. Resolves to where the next reading starts. */
export async function readSpending(
  path: string,
  start: number,
  take: (spending: Spending, position: number) => void,
): Promise<number> {
  const { position } = await readLines(path, start, (line, end) => {
    const spending = spendingIn(line, path);
    if (spending) take(spending, end);
  });
  return position;
}

/** Resolves to where the whole lines end, and to what follows them. */
export async function readLines(path: string, start: number, take: (line: Buffer, end: number) => void) {
  let position = start;
  let unfinished: Buffer[] = [];
  for await (const chunk of createReadStream(path, { start, highWaterMark: MEGABYTE }) as AsyncIterable<Buffer>) {
    let from = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
      const line = Buffer.concat([...unfinished, chunk.subarray(from, end)]);
      unfinished = [];
      position += line.length + 1;
      take(line, position);
    }
    unfinished.push(chunk.subarray(from));
  }
  return { position, rest: Buffer.concat(unfinished) };
}

function spendingIn(bytes: Buffer, path: string): Spending | undefined {
  // Most of a transcript is tool output, which is not worth parsing.
  if (!bytes.includes('"usage"') && !bytes.includes('"cost-state"')) return undefined;
  const { type, message, timestamp, requestSessionId: origin, totalCostUSD, hasUnknownModelCost } = parseLine(bytes);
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

export function parseLine(bytes: Buffer): Line {
  try {
    return Object(JSON.parse(bytes.toString()));
  } catch {
    // A client that was killed leaves a torn line.
    return {};
  }
}
