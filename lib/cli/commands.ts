import type { Command } from './command.ts';
import { forget } from './commands/forget.ts';
import { init } from './commands/init.ts';
import { install, uninstall } from './commands/install.ts';
import { trust } from './commands/trust.ts';

export const COMMANDS: Record<string, Command[]> = {
  'Set up': [install, uninstall, init, trust, forget],
};
