import { replayFacts, Unreplayable } from '../../core/verdict/facts.ts';
import type { Replayed, VerdictRecord } from '../../core/verdict/record.ts';
import type { PolicyConfig } from '../../core/verdict/rule.ts';
import { decideGate, type GateVerdict } from './decide.ts';
import type { StopSigns } from './handover.ts';

/** Decides a recorded Stop again, by default with the configuration of the time. No command is run. */
export function replayGate(record: VerdictRecord, config: PolicyConfig | undefined = record.config): Replayed {
  if (record.incomplete) throw new Unreplayable(record.incomplete);
  if (!config) throw new Unreplayable('its configuration is not in the journal');
  const { event, facts, verdict } = record as VerdictRecord<StopSigns, GateVerdict>;
  return { subject: 'Stop', before: describe(verdict), after: describe(decideGate(event, replayFacts(facts), config)) };
}

function describe({ action, result }: GateVerdict): string {
  return `${action} (${result})`;
}
