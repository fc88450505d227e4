import type { Command } from '../command.ts';

export const exhibits: Command = { usage: 'exhibits', summary: '', example: '', run: () => ({ text: '', data: null }) };
