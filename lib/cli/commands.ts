import type { Command } from './command.ts';
import { context } from './commands/context.ts';
import { exhibits } from './commands/exhibits.ts';
import { explain } from './commands/explain.ts';
import { forget } from './commands/forget.ts';
import { init } from './commands/init.ts';
import { log } from './commands/log.ts';
import { replay } from './commands/replay.ts';
import { report } from './commands/report.ts';
import { rules } from './commands/rules.ts';
import { seal } from './commands/seal.ts';
import { trust } from './commands/trust.ts';
import { verify } from './commands/verify.ts';
import { install, uninstall } from './commands/install.ts';

export const COMMANDS: Record<string, Command[]> = {
  'Set up': [install, uninstall, init, trust, forget],
  Inspect: [context, explain, rules],
  Check: [verify, seal, exhibits],
  'Look back': [report, log, replay],
};
