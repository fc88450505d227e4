import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import type { Events } from '../../core/host/events.ts';
import { count } from '../../core/text/units.ts';
import { mayHaveTools, tidyablePath } from './choose.ts';
import { report, SYNTAX, type Judged } from './findings.ts';
import { dueOf, markDue, noteChecked, seenOf } from './ledger.ts';
import { tidy } from './tidy.ts';

/** Fixes what it can in the file just written, and tells the agent the rest. */
export async function formatWritten(event: Events['PostToolUse'], hook: HookContext): Promise<Outcome> {
  const { config, session } = hook;
  const path = config.format.when !== 'never' && 'path' in event.call && tidyablePath(hook, event.call.path);
  if (!path || !mayHaveTools(hook, path)) return {};
  const { original } = dueOf(session, path) ?? event;
  if (config.format.when === 'stop') {
    markDue(session, path, original);
    return {};
  }

  const { outcome, checked } = await tidy(hook, [{ path, original: async () => original }], false);
  const [entry] = checked;
  if (!entry) return outcome;
  const [file, findings] = entry;
  // What the file had all along is worth saying once, not after every edit.
  const told = new Set(seenOf(session, path)?.findings);
  const news = findings.filter(({ id, inherited, putOff }) => !putOff && !(inherited && told.has(id)));
  await noteChecked(session, file, findings, false);
  return news.length > 0 ? combine(outcome, tell(hook, news)) : outcome;
}

function tell(hook: HookContext, findings: Judged[]): Outcome {
  const isBroken = findings.some(({ rule }) => rule === SYNTAX);
  const heading = isBroken
    ? 'the file does not parse, so it was left as written'
    : 'lint findings that it could not fix';
  return {
    agent: `belay: ${heading}.\n${report(hook, findings)}`,
    notes: [{ kind: 'told', step: 'lint', detail: count(findings.length, 'finding') }],
  };
}
