import * as v from 'valibot';
import { setting, table, texts } from './fields.ts';

export const guard = table({
  mode: setting(v.picklist(['enforce', 'observe']), '"observe" records verdicts and never blocks.', 'enforce'),
  on_error: setting(v.picklist(['deny', 'pass']), 'What happens to a call that the guard cannot judge.', 'deny'),
  everywhere: setting(v.boolean(), 'Guard in every directory, opted in or not.', false),
  readonly: setting(texts, 'Paths that the agent may read but never change.', ['data/raw']),
});
