import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Tokens } from '../journal/entry.ts';
import { unless } from '../system/errors.ts';
import { isFile } from '../system/files.ts';
import { MEGABYTE } from '../text/units.ts';
import type { Client } from './client.ts';

/** What a line of a transcript says about usage. A cost covers the whole session up to that line. */
export type Spending = Message | { costUsd: number | undefined };

export interface Message {
  message: string;
  tokens: Tokens;
  at?: number;
  /** The transcript of the session that a fork took it from. */
  copiedFrom?: string;
}

export interface PastCommand {
  /** A resumed session repeats earlier calls under the same id. */
  id?: string;
  command: string;
  cwd: string;
  branch?: string;
  /** NaN when the line has no time. */
  at: number;
}

/** What became of some tool calls. One that is not listed never ran, or still runs. */
export interface Fates {
  fates: Map<string, 'refused' | { ended: number; failed: boolean }>;
  anyRunning: boolean;
}

const NEWLINE = 0x0a;

/** A transcript itself, or those in a folder at any depth. */
export function transcriptsAt(path: string): string[] {
  if (isFile(path)) return [path];
  const names = unless(['ENOENT', 'ENOTDIR'], () => readdirSync(path, { recursive: true, encoding: 'utf8' })) ?? [];
  return names
    .flatMap((name) => (name.endsWith('.jsonl') ? join(path, name) : []))
    .filter(isFile)
    .sort();
}

/** Reads the whole lines from byte `start` on. Resolves to where the next reading starts. */
export async function readSpending(
  { transcripts }: Client,
  path: string,
  start: number,
  take: (spending: Spending, position: number) => void,
): Promise<number> {
  const { position } = await readLines(path, start, (line, end) => {
    const spending = transcripts.spendingIn(line, path);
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
