import type { Command } from './command.ts';
import { allow } from './commands/allow.ts';
import { audit } from './commands/audit.ts';
import { context } from './commands/context.ts';
import { doctor } from './commands/doctor.ts';
import { exhibits } from './commands/exhibits.ts';
import { explain } from './commands/explain.ts';
import { forget } from './commands/forget.ts';
import { init } from './commands/init.ts';
import { install, uninstall } from './commands/install.ts';
import { log } from './commands/log.ts';
import { pause, resume } from './commands/pause.ts';
import { replay } from './commands/replay.ts';
import { report } from './commands/report.ts';
import { rules } from './commands/rules.ts';
import { save, squash } from './commands/save.ts';
import { schema } from './commands/schema.ts';
import { seal } from './commands/seal.ts';
import { diff, undo } from './commands/session-work.ts';
import { restore, snapshots } from './commands/snapshots.ts';
import { status } from './commands/status.ts';
import { trust } from './commands/trust.ts';
import { verify } from './commands/verify.ts';

export const COMMANDS: Record<string, Command[]> = {
  'Set up': [install, uninstall, init, trust, allow, forget],
  Inspect: [status, doctor, context, explain, rules, schema],
  'Save and take back': [save, pause, resume, snapshots, restore, diff, undo, squash],
  Check: [verify, seal, exhibits],
  'Look back': [report, log, replay, audit],
};
