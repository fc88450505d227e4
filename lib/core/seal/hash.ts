import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { statOf } from '../system/files.ts';
import type { System } from '../system/system.ts';
import { MEGABYTE } from '../text/units.ts';

export function hashOf(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex');
}

export async function hashFile({ signal }: System, path: string, onBytes?: (bytes: number) => void): Promise<string> {
  // A stream takes several times as long to set up as a small file takes to read.
  if ((statOf(path)?.size ?? 0) <= MEGABYTE) {
    await setImmediate();
    signal.throwIfAborted();
    const content = readFileSync(path);
    onBytes?.(content.length);
    return hashOf(content);
  }
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: MEGABYTE, signal }) as AsyncIterable<Buffer>) {
    hash.update(chunk);
    onBytes?.(chunk.length);
  }
  return hash.digest('hex');
}
