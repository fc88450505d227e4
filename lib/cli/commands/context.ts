import type { Command } from '../command.ts';

export const context: Command = { usage: 'context', summary: '', example: '', run: () => ({ text: '', data: null }) };
