import type { HookContext } from '../../core/hook/context.ts';
import { recurringFault, type Outcome } from '../../core/hook/outcome.ts';
import { checkQuickly, checkSeal } from '../../core/seal/check.ts';
import { currentSeal } from '../../core/seal/record.ts';
import { describeDifferences } from '../../core/seal/recovery.ts';
import { listSome } from '../../core/text/shape.ts';
import { MOST_NAMED, shortList, unheard } from './unreported.ts';

type Effort = 'quick' | 'full';

const TO_AGENT =
  'Raw data must stay as it was sealed. If something you ran did this, make it write elsewhere before it runs again. ' +
  'Only the person can restore or reseal it, so tell them what happened and how to get it back.';

/** Tells the agent and the person of each difference once. */
export function sealAlarm(hook: HookContext, effort: Effort): Promise<Outcome> {
  return reportNews(hook, effort).catch((error) => recurringFault(hook.session, 'seal', error));
}

async function reportNews(hook: HookContext, effort: Effort): Promise<Outcome> {
  const seal = currentSeal(hook);
  const differences = seal && (await (effort === 'quick' ? checkQuickly : checkSeal)(hook, seal));
  if (!seal || !differences) return {};
  const broken = differences.filter(({ kind }) => kind !== 'missing');
  const subject = `seal ${hook.project.dir}`;
  const news = unheard(hook.session, subject, broken, ({ path, kind, stamp }) => `${kind} ${stamp} ${path}`);
  if (news.length === 0) return {};
  const lines = await describeDifferences(hook, seal, news.slice(0, MOST_NAMED), MOST_NAMED);
  const report = `belay: the seal on the raw data is broken.\n${shortList(lines, news.length, 'belay seal --check')}`;
  return {
    agent: `${report}\n${TO_AGENT}`,
    person: `${report}\nIf this was intended, run: belay seal`,
    notes: [{ kind: 'told', step: 'seal', detail: listSome(news.map(({ path, kind }) => `${path} ${kind}`)) }],
  };
}
