import type { Command } from '../command.ts';

export const explain: Command = { usage: 'explain', summary: '', example: '', run: () => ({ text: '', data: null }) };
