import { claudeCode } from './claude-code/client.ts';
import type { Client } from './client.ts';
import { codex } from './codex/client.ts';

/** belay itself lives in this one's folder, whichever clients it serves. */
export const DEFAULT_CLIENT = claudeCode;

export const CLIENTS: Client[] = [claudeCode, codex];

/** The default one where no id is given, as in records from before there were several. */
export function clientWithId(id: string | undefined): Client {
  return CLIENTS.find((client) => client.id === id) ?? DEFAULT_CLIENT;
}
