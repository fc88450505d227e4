import { setImmediate as breathe } from 'node:timers/promises';
import type { HookContext } from '../../core/hook/context.ts';
import { combine, type Outcome } from '../../core/hook/outcome.ts';
import { isAttended } from '../../core/host/client.ts';
import type { ChangedFile } from '../../core/ownership/uncommitted.ts';
import { versionOf } from '../../core/system/files.ts';
import { mapLimited } from '../../core/system/waiting.ts';
import { mayHaveTools, tidyablePath } from './choose.ts';
import { allDue, noteChecked, seenOf } from './due-files.ts';
import { report } from './findings.ts';
import type { Candidate } from './plan.ts';
import { tidy } from './tidy.ts';

/** Runs the tools once the files are safe. What they change in `paths` is the session's work. */
type Rework = <T>(step: () => Promise<T>, paths: string[]) => Promise<T>;

export interface Tidied {
  outcome: Outcome;
  rewrote: boolean;
  /** Lint findings for the agent, as `file:line rule message` lines. */
  findings?: string;
}

/** Files for one run of a tool: few enough for any command line, and to hold in memory. */
const BATCH = 250;

/** `handingOver` is false while the agent is still at work, so what was put off is not yet due. */
export async function formatChanged(
  hook: HookContext,
  files: ChangedFile[],
  handingOver: boolean,
  rework: Rework,
): Promise<Tidied> {
  if (hook.config.format.when === 'never') return { outcome: {}, rewrote: false };
  const candidates = withDueFiles(hook, files, handingOver);
  const hasWork = candidates.some((one) => unseen(hook, [one]).length > 0 && mayHaveTools(hook, one.path));
  if (!hasWork) return { outcome: {}, rewrote: false };
  // Beside a person, the agent is not sent to mend what may be their typing.
  const doubtful = new Set(files.filter(({ inferred }) => inferred && isAttended(hook)).map(({ path }) => path));
  return rework(
    () => tidyInBatches(hook, candidates, handingOver, doubtful),
    candidates.map(({ path }) => path),
  );
}

async function tidyInBatches(
  hook: HookContext,
  candidates: Candidate[],
  handingOver: boolean,
  doubtful: Set<string>,
): Promise<Tidied> {
  const brokenPrograms = new Set<string>();
  const starts = Array.from({ length: Math.ceil(candidates.length / BATCH) }, (_, index) => index * BATCH);
  // One batch is written back while a tool works on the next. The project's own tools may not bear running twice at once.
  const batches = await mapLimited(starts, hook.config.format.tools.length > 0 ? 1 : 2, async (start) => {
    const batch = unseen(hook, candidates.slice(start, start + BATCH));
    const { checked, ...tidying } = await tidy(hook, batch, handingOver, brokenPrograms);
    for (const [file, findings] of checked) await noteChecked(hook.session, file, findings, handingOver);
    await breathe();
    return {
      ...tidying,
      findings: [...checked].flatMap(([{ path }, findings]) => (doubtful.has(path) ? [] : findings)),
    };
  });
  // The agent is not sent back for what a file had before.
  const left = batches
    .flatMap(({ findings }) => findings)
    .filter(({ inherited, putOff }) => !inherited && (handingOver || !putOff));
  return {
    outcome: combine(...batches.map(({ outcome }) => outcome)),
    rewrote: batches.some(({ rewrote }) => rewrote),
    findings: report(hook, left) || undefined,
  };
}

/**
 * A due file that is not among the changed ones waits for the handover, since a subagent may be editing it. It then
 * counts only as the agent left it: a later edit may be the person's.
 */
function withDueFiles({ session }: HookContext, files: ChangedFile[], handingOver: boolean): Candidate[] {
  const changed = new Map(files.map((file) => [file.path, file]));
  const byPath = new Map<string, Candidate>();
  for (const { path, original, inferred, shared } of files)
    if (!shared) byPath.set(path, { path, original, byShell: true, layoutOnly: inferred });
  for (const { path, version, original } of allDue(session)) {
    const file = changed.get(path);
    if (file || (handingOver && versionOf(path) === version))
      byPath.set(path, { path, original: async () => original, layoutOnly: file?.inferred || file?.shared });
  }
  return [...byPath.values()];
}

/** A link is left out: what changed is where it points, not that file. */
function unseen(hook: HookContext, candidates: Candidate[]): Candidate[] {
  return candidates.filter(
    ({ path }) => tidyablePath(hook, path) === path && seenOf(hook.session, path)?.version !== versionOf(path),
  );
}
