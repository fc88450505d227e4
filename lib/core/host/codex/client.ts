import type { Client } from '../client.ts';
import { environment } from './environment.ts';
import { events } from './events.ts';
import { settings } from './settings.ts';
import { transcripts } from './transcripts.ts';

export const codex: Client = {
  id: 'codex',
  name: 'Codex',
  command: 'codex',
  oldest: '0.177.4',
  environment,
  events,
  // It cuts the middle out of a text of about 10,000 bytes. A key that it does not know voids the whole reply.
  replies: { limit: 9800, sizeOf: (text) => Buffer.byteLength(text), writesToTerminal: false },
  settings,
  transcripts,
};
