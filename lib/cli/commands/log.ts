import type { Command } from '../command.ts';

export const log: Command = { usage: 'log', summary: '', example: '', run: () => ({ text: '', data: null }) };
