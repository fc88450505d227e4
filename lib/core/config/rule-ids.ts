import * as v from 'valibot';
import { suggest } from '../text/suggest.ts';

/** core cannot import the rules themselves. Each rule's id is typed from this list, and a test finds any id without a rule. */
export const RULE_IDS = [
  'belay/command',
  'belay/files',
  'belay/hooks-off',
  'files/readonly',
  'files/generated',
  'files/migration',
  'files/irreplaceable',
  'delete/system',
  'delete/remote',
  'delete/recursive',
  'delete/device',
  'delete/permissions',
  'git/reset-hard',
  'git/clean',
  'git/discard',
  'git/stash-drop',
  'git/branch-delete',
  'git/belay-refs',
  'git/recovery',
  'git/force-push',
  'git/no-verify',
  'gh/merge-bypass',
  'gh/repo-delete',
  'gcloud/auth-revoke',
  'kubectl/delete-production',
  'terraform/destroy',
  'aws/s3-delete',
  'sql/drop-database',
  'sql/wipe',
  'db/reset',
  'container/volumes',
  'cloud/delete',
  'process/kill-all',
  'python/system',
  'secrets/expose',
  'secrets/write',
  'research/no-off-book-exhibit',
  'research/no-fabricated-exhibit',
  'research/deck-from-pipeline',
  'research/no-stale-canon',
  'research/made-by-pipeline',
  'research/no-typed-estimates',
] as const;

export type RuleId = (typeof RULE_IDS)[number];

const ruleId = v.pipe(
  v.string(),
  v.check(
    (id) => RULE_IDS.some((known) => known === id) || id.startsWith('user/'),
    ({ input }) => {
      const meant = ruleMeant(input, RULE_IDS);
      return `is not a rule. ${meant ? `Did you mean "${meant}"? ` : ''}"belay rules" lists them`;
    },
  ),
);

export const ruleStates = v.record(ruleId, v.picklist(['deny', 'ask', 'off']));

/** For an id with a typing mistake, or without its group. */
export function ruleMeant(typed: string, ids: readonly string[]): string | undefined {
  return suggest(typed, ids) ?? ids.find((id) => id.endsWith(`/${typed}`));
}
