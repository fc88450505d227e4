import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { count } from '../../core/text/units.ts';
import type { WrittenFile } from '../../core/host/events.ts';
import { mayHaveTools, tidyablePath } from './choose.ts';
import { report, SYNTAX, type Judged } from './findings.ts';
import { dueOf, markDue, noteChecked, seenOf } from './due-files.ts';
import { tidy } from './tidy.ts';

/** Fixes what it can in the files just written, and tells the agent the rest. */
export async function formatWritten(written: WrittenFile[], hook: HookContext): Promise<Outcome> {
  const { config, session } = hook;
  if (config.format.when === 'never') return {};
  const files = written.flatMap((file) => {
    const path = tidyablePath(hook, file.path);
    if (!path || !mayHaveTools(hook, path)) return [];
    return { path, original: (dueOf(session, path) ?? { original: file.original() }).original };
  });
  if (config.format.when === 'stop') for (const { path, original } of files) markDue(session, path, original);
  if (config.format.when === 'stop' || files.length === 0) return {};

  const candidates = new Map(files.map(({ path, original }) => [path, { path, original: async () => original }]));
  const { outcome, checked } = await tidy(hook, [...candidates.values()], false);
  const news: Judged[] = [];
  for (const [file, findings] of checked) {
    // What a file had all along is worth saying once, not after every edit.
    const told = new Set(seenOf(session, file.path)?.findings);
    news.push(...findings.filter(({ id, inherited, putOff }) => !putOff && !(inherited && told.has(id))));
    await noteChecked(session, file, findings, false);
  }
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
