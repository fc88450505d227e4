import { replayFacts, Unreplayable } from '../../core/verdict/facts.ts';
import type { Replayed, VerdictRecord } from '../../core/verdict/record.ts';
import type { PolicyConfig, Rule } from '../../core/verdict/rule.ts';
import { decide, type Call, type Verdict } from './decide.ts';
import { subjectOf } from './stored.ts';

/** Decides a recorded call again from its facts alone, by default with the configuration of the time. */
export function replayGuard(
  record: VerdictRecord,
  rules: readonly Rule[],
  config: PolicyConfig | undefined = record.config,
): Replayed {
  if (record.incomplete) throw new Unreplayable(record.incomplete);
  if (!config) throw new Unreplayable('its configuration is not in the journal');
  const { event, facts, verdict } = record as VerdictRecord<Call, Verdict>;
  const decideWith = (policy: PolicyConfig) =>
    describeVerdict(decide(event, replayFacts(facts), policy, rules).verdict);
  const before = describeVerdict(verdict);
  if (record.redacted && decideWith(record.config ?? config) !== before) {
    throw new Unreplayable('its verdict may hang on something that was redacted');
  }
  return { subject: subjectOf(event), before, after: decideWith(config) };
}

export function describeVerdict(verdict: Verdict): string {
  return verdict.action === 'pass' ? 'pass' : `${verdict.action} (${verdict.rule})`;
}
