import type { Client } from '../client.ts';
import { borrower } from './borrowers.ts';
import { environment } from './environment.ts';
import { events } from './events.ts';
import { settings } from './settings.ts';
import { transcripts } from './transcripts.ts';

export const claudeCode: Client = {
  id: 'claude-code',
  name: 'Claude Code',
  command: 'claude',
  oldest: '2.1.100',
  environment,
  events,
  borrower,
  // It drops context that is longer.
  replies: { limit: 9999, sizeOf: (text) => text.length, writesToTerminal: true },
  settings,
  transcripts,
};
