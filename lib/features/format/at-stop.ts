import { setImmediate as breathe } from 'node:timers/promises';
import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { versionOf } from '../../core/system/files.ts';
import { tidyablePath } from './choose.ts';
import { report, type Judged } from './findings.ts';
import { allDue, noteChecked, seenOf } from './ledger.ts';
import type { Candidate } from './plan.ts';
import { tidy } from './tidy.ts';

export interface ChangedFile {
  /** Absolute, and inside the hook's project. */
  path: string;
  /** Its text as the turn began, or null if it is new. */
  original: () => Promise<string | null>;
}

export interface Tidied {
  outcome: Outcome;
  rewrote: boolean;
  /** Lint findings for the agent, as `file:line rule message` lines. */
  findings?: string;
}

/** Files for one run of a tool: few enough for any command line, and to hold in memory. */
const BATCH = 250;

/** `handingOver` is false while the agent is still at work, so what was put off is not yet due. */
export async function formatChanged(hook: HookContext, files: ChangedFile[], handingOver: boolean): Promise<Tidied> {
  if (hook.config.format.when === 'never') return { outcome: {}, rewrote: false };
  const candidates = withDueFiles(hook, files, handingOver);
  const outcomes: Outcome[] = [];
  const left: Judged[][] = [];
  const brokenPrograms = new Set<string>();
  let rewrote = false;
  for (let start = 0; start < candidates.length; start += BATCH) {
    const batch = unseen(hook, candidates.slice(start, start + BATCH));
    const tidying = await tidy(hook, batch, handingOver, brokenPrograms);
    for (const [file, findings] of tidying.checked) {
      await noteChecked(hook.session, file, findings, handingOver);
      // The agent is not sent back for what the file had before.
      left.push(findings.filter(({ inherited, putOff }) => !inherited && (handingOver || !putOff)));
    }
    outcomes.push(tidying.outcome);
    rewrote ||= tidying.rewrote;
    await breathe();
  }
  return { outcome: combine(...outcomes), rewrote, findings: report(hook, left.flat()) || undefined };
}

/**
 * A due file that is not among the changed ones waits for the handover, since a subagent may be editing it. It then
 * counts only as the agent left it: a later edit may be the person's.
 */
function withDueFiles({ session }: HookContext, files: ChangedFile[], handingOver: boolean): Candidate[] {
  const byPath = new Map<string, Candidate>(files.map((file) => [file.path, { ...file, byShell: true }]));
  for (const { path, version, original } of allDue(session)) {
    if (byPath.has(path) || (handingOver && versionOf(path) === version))
      byPath.set(path, { path, original: async () => original });
  }
  return [...byPath.values()];
}

/** A link is left out: what changed is where it points, not that file. */
function unseen(hook: HookContext, candidates: Candidate[]): Candidate[] {
  return candidates.filter(
    ({ path }) => tidyablePath(hook, path) === path && seenOf(hook.session, path)?.version !== versionOf(path),
  );
}
