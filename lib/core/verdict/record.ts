import type { HookContext } from '../hook/context.ts';
import { appendToJournal, readJournal } from '../journal/journal.ts';
import { redactorFor, type Redactor } from '../secrets/redact.ts';
import { VERSION } from '../system/program.ts';
import type { Places } from '../system/system.ts';
import { shortHash } from '../text/hash.ts';
import { DAY } from '../text/units.ts';
import type { Answers } from './facts.ts';
import type { PolicyConfig } from './rule.ts';

/** What a policy hands over to be stored. `event` holds no prompt and no whole file. */
export interface Decided<Event, Verdict> {
  kind: 'guard' | 'gate';
  event: Event;
  facts: Answers;
  verdict: Verdict;
  /** Why it cannot be replayed, if the policy already knows. */
  incomplete?: string;
}

export interface VerdictRecord<Event = unknown, Verdict = unknown> extends Decided<Event, Verdict> {
  at: number;
  session: string;
  project: string;
  /** The version of belay that decided. */
  policy: string;
  /** Something in it is hidden, so it may no longer lead to its verdict. */
  redacted?: true;
  /** The configuration that was in force. Undefined when the journal no longer has it. */
  config?: PolicyConfig;
}

/** What deciding a record again gave, in words that can be compared and shown. Throw `Unreplayable` otherwise. */
export interface Replayed {
  subject: string;
  before: string;
  after: string;
}

type StoredVerdict = Omit<VerdictRecord, 'config'> & { configHash: string };
type StoredConfig = { at: number; kind: 'config'; hash: string; config: PolicyConfig; redacted: boolean };

const hashes = new WeakMap<PolicyConfig, string>();

/** `hide` removes secrets from each string. */
export function storeVerdict<Event, Verdict>(
  hook: HookContext,
  decided: Decided<Event, Verdict>,
  hide = redactorFor(hook.project),
): void {
  const at = hook.now();
  const [safe, redacted] = withoutSecrets(decided, hide);
  const record: StoredVerdict = {
    at,
    session: hook.session.id,
    project: hook.project.root,
    policy: VERSION,
    configHash: storeConfig(hook, at),
    ...safe,
    ...(redacted && { redacted }),
  };
  appendToJournal(hook.places, 'verdicts', record);
}

/** Oldest first, each with its configuration. */
export function* readVerdicts(places: Places, since = 0): Generator<VerdictRecord> {
  const read = () => readJournal<StoredVerdict | StoredConfig>(places, 'verdicts', since - (since % DAY));
  // A pass of its own, since a hook that ran at the same time may have written its verdict first.
  const configs = new Map<string, StoredConfig>();
  for (const record of read()) if (record.kind === 'config') configs.set(record.hash, record);
  for (const record of read()) {
    if (record.kind === 'config' || record.at < since) continue;
    const stored = configs.get(record.configHash);
    yield { ...record, config: stored?.redacted ? undefined : stored?.config };
  }
}

/** Once per session and day, in the same file as its verdicts, so that both are pruned together. */
function storeConfig({ config: whole, session, places, project }: HookContext, at: number): string {
  const used = { guard: whole.guard, research: whole.research, verify: whole.verify };
  const hash = hashes.get(whole) ?? shortHash(JSON.stringify(used));
  hashes.set(whole, hash);
  if (session.isFirst(`configuration ${hash} on day ${Math.floor(at / DAY)}`)) {
    const [config, redacted] = withoutSecrets(used, redactorFor(project));
    const record: StoredConfig = { at, kind: 'config', hash, config, redacted };
    appendToJournal(places, 'verdicts', record);
  }
  return hash;
}

function withoutSecrets<T>(value: T, hide: Redactor): [safe: T, redacted: boolean] {
  let redacted = false;
  const json = JSON.stringify(value, (_, item: unknown) => {
    const safe = typeof item === 'string' ? hide(item) : item;
    redacted ||= !Object.is(safe, item);
    return safe;
  });
  return [redacted ? (JSON.parse(json) as T) : value, redacted];
}
