import type { Client } from './client.ts';
import { CLIENTS } from './clients.ts';
import { readLines, type PastCommand } from './transcript.ts';

/** The shell commands in a transcript of any client's. */
export async function commandsIn(transcript: string): Promise<(PastCommand & { id: string; client: Client })[]> {
  const readers = CLIENTS.map((client) => ({ client, read: client.transcripts.commandReader() }));
  const found: (PastCommand & { client: Client })[] = [];
  const take = (line: Buffer) => {
    for (const { client, read } of readers) found.push(...read(line).map((past) => ({ ...past, client })));
  };
  take((await readLines(transcript, 0, take)).rest);
  return found.map((past, index) => ({ ...past, id: past.id ?? `${transcript} ${index}` }));
}
