import type { Command } from '../command.ts';

export const rules: Command = { usage: 'rules', summary: '', example: '', run: () => ({ text: '', data: null }) };
