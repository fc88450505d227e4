// The shell commands in the client's transcripts. The format is internal to the client, so nothing is taken on trust.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isFile } from '../system/files.ts';
import type { Places } from '../system/system.ts';
import { parseLine, readLines } from './transcript.ts';

export interface PastCommand {
  /** A resumed session repeats earlier calls under the same id. */
  id: string;
  command: string;
  cwd: string;
  branch?: string;
  /** NaN when the line has no time. */
  at: number;
}

export function transcriptFolder({ client }: Places): string {
  return join(client, 'projects');
}

/** A transcript itself, or those in a folder at any depth. */
export function transcriptsAt(path: string): string[] {
  if (isFile(path)) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  return names
    .flatMap((name) => (name.endsWith('.jsonl') ? join(path, name) : []))
    .filter(isFile)
    .sort();
}

export async function commandsIn(transcript: string): Promise<PastCommand[]> {
  const found: PastCommand[] = [];
  const take = (line: Buffer) => {
    if (!line.includes('"tool_use"') || !line.includes('"Bash"')) return;
    const { cwd, gitBranch, timestamp, data, ...own } = parseLine(line);
    const { type, message } = data?.message ?? own;
    if (type !== 'assistant' || !Array.isArray(message?.content)) return;
    const branch = typeof gitBranch === 'string' && gitBranch !== '' ? gitBranch : undefined;
    for (const block of message.content) {
      const { name, id, input } = Object(block) as { name?: unknown; id?: unknown; input?: { command?: unknown } };
      if (name !== 'Bash' || typeof input?.command !== 'string') continue;
      const unique = typeof id === 'string' ? id : `${transcript} ${found.length}`;
      found.push({
        id: unique,
        command: input.command,
        cwd: typeof cwd === 'string' ? cwd : '',
        branch,
        at: Date.parse(String(timestamp)),
      });
    }
  };
  take((await readLines(transcript, 0, take)).rest);
  return found;
}
