import type { Command } from '../command.ts';

export const verify: Command = { usage: 'verify', summary: '', example: '', run: () => ({ text: '', data: null }) };
