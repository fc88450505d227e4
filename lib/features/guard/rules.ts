import type { Rule } from '../../core/verdict/rule.ts';
import { BELAY_RULES } from './rules/belay.ts';
import { DATABASE_RULES } from './rules/databases.ts';
import { recursiveDelete } from './rules/delete.ts';
import { secretExposure } from './rules/exposure.ts';
import { generated } from './rules/generated.ts';
import { GIT_FILE_RULES } from './rules/git-files.ts';
import { GIT_HISTORY_RULES, gitRecovery } from './rules/git-history.ts';
import { forcePush } from './rules/git-push.ts';
import { noVerify } from './rules/git-verify.ts';
import { INFRASTRUCTURE_RULES } from './rules/infrastructure.ts';
import { irreplaceable } from './rules/irreplaceable.ts';
import { killAll } from './rules/kill.ts';
import { deleteProduction } from './rules/kubectl.ts';
import { migration } from './rules/migration.ts';
import { systemPython } from './rules/python.ts';
import { readOnly } from './rules/readonly.ts';
import { remoteDelete } from './rules/remote.ts';
import { secretWrite } from './rules/secrets.ts';
import { SERVICE_RULES } from './rules/services.ts';
import { device, permissions, systemDelete } from './rules/system.ts';

/** Where several would stop a call, the one with the most useful advice comes first. */
export const GUARD_RULES: Rule[] = [
  systemDelete,
  ...BELAY_RULES,
  readOnly,
  ...GIT_FILE_RULES,
  ...GIT_HISTORY_RULES,
  forcePush,
  noVerify,
  recursiveDelete,
  remoteDelete,
  device,
  permissions,
  gitRecovery,
  ...SERVICE_RULES,
  ...DATABASE_RULES,
  ...INFRASTRUCTURE_RULES,
  deleteProduction,
  killAll,
  secretExposure,
  secretWrite,
  irreplaceable,
  generated,
  migration,
  systemPython,
];
