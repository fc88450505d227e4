import type { Rule } from '../../core/verdict/rule.ts';
import { BELAY_RULES } from './rules/belay.ts';
import { DELETE_RULES } from './rules/delete.ts';
import { generated } from './rules/generated.ts';
import { LOCAL_GIT_RULES } from './rules/git-local.ts';
import { forcePush } from './rules/git-push.ts';
import { noVerify } from './rules/git-verify.ts';
import { deleteProduction } from './rules/kubectl.ts';
import { migration } from './rules/migration.ts';
import { systemPython } from './rules/python.ts';
import { readOnly } from './rules/readonly.ts';
import { secretWrite } from './rules/secrets.ts';
import { SERVICE_RULES } from './rules/services.ts';

/** Where several would stop a call, the one with the most useful advice comes first. */
export const GUARD_RULES: Rule[] = [
  ...BELAY_RULES,
  readOnly,
  ...LOCAL_GIT_RULES,
  forcePush,
  noVerify,
  ...DELETE_RULES,
  ...SERVICE_RULES,
  deleteProduction,
  secretWrite,
  generated,
  migration,
  systemPython,
];
