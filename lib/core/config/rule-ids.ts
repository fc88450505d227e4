import * as v from 'valibot';
import { suggest } from '../text/suggest.ts';

const FAMILIES = {
  belay: 'command files hooks-off',
  files: 'readonly generated migration',
  delete: 'recursive device permissions',
  git: 'reset-hard clean discard stash-drop branch-delete belay-refs force-push no-verify',
  gh: 'merge-bypass repo-delete',
  gcloud: 'auth-revoke',
  kubectl: 'delete-production',
  terraform: 'destroy',
  aws: 's3-delete',
  sql: 'drop-database',
  python: 'system',
  secrets: 'write',
  research: 'no-off-book-exhibit no-fabricated-exhibit deck-from-pipeline no-stale-canon',
};

/** A foundation cannot import the rules themselves, so a test keeps this list in step with them. */
export const RULE_IDS = Object.entries(FAMILIES).flatMap(([family, names]) =>
  names.split(' ').map((name) => `${family}/${name}`),
);

const ruleId = v.pipe(
  v.string(),
  v.check(
    (id) => RULE_IDS.includes(id) || id.startsWith('user/'),
    ({ input }) => {
      const meant = suggest(input, RULE_IDS) ?? RULE_IDS.find((id) => id.endsWith(`/${input}`));
      return `is not a rule. ${meant ? `Did you mean "${meant}"? ` : ''}"belay rules" lists them`;
    },
  ),
);

export const ruleStates = v.record(ruleId, v.picklist(['deny', 'ask', 'off']));
