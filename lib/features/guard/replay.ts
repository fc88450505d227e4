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
  const again = decide(event, replayFacts(facts), config, rules).verdict;
  return { subject: subjectOf(event), before: describeVerdict(verdict), after: describeVerdict(again) };
}

export function describeVerdict(verdict: Verdict): string {
  return verdict.action === 'pass' ? 'pass' : `${verdict.action} (${verdict.rule})`;
}
