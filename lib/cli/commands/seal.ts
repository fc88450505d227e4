import type { Command } from '../command.ts';

export const seal: Command = { usage: 'seal', summary: '', example: '', run: () => ({ text: '', data: null }) };
