import type { Command } from '../command.ts';

export const report: Command = { usage: 'report', summary: '', example: '', run: () => ({ text: '', data: null }) };
