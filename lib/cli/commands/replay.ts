import type { Command } from '../command.ts';

export const replay: Command = { usage: 'replay', summary: '', example: '', run: () => ({ text: '', data: null }) };
