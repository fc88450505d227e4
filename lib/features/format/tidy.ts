import type { HookContext } from '../../core/hook/context.ts';
import { combine, recurringFault, type Outcome } from '../../core/hook/outcome.ts';
import { refuseStrangersCode } from '../../core/project/strangers.ts';
import { shownPath } from '../../core/project/user-files.ts';
import { listSome } from '../../core/text/shape.ts';
import { judge, SYNTAX, type Finding, type Judged } from './findings.ts';
import { planJobs, type Candidate } from './plan.ts';
import type { SourceFile } from './source-file.ts';

export interface Tidying {
  outcome: Outcome;
  /** Each file that all its tools have seen as it now is, with what they found. */
  checked: Map<SourceFile, Judged[]>;
  rewrote: boolean;
}

/** A program that fails is added to `broken` and not run again, so that one that hangs costs a single deadline. */
export async function tidy(
  hook: HookContext,
  candidates: Candidate[],
  handingOver: boolean,
  broken = new Set<string>(),
): Promise<Tidying> {
  const outcomes: Outcome[] = [];
  const skip = (detail: string) => void outcomes.push(skipped(detail));
  const { jobs, missing } = planJobs(hook, candidates, skip);
  for (const name of missing) outcomes.push(mentionMissing(hook, name));

  const refusal = jobs.length > 0 && (await refuseStrangersCode(hook, 'format'));
  if (refusal) return { outcome: refusal, checked: new Map(), rewrote: false };

  const findings: Finding[][] = [];
  for (const { tool, ...job } of jobs) {
    try {
      if (!broken.has(job.program)) findings.push(await tool.run({ ...job, hook, handingOver, skip }));
    } catch (error) {
      hook.signal.throwIfAborted();
      outcomes.push(recurringFault(hook.session, tool.name, error));
      broken.add(job.program);
    }
  }

  const files = [...new Set(jobs.flatMap((job) => job.files))];
  const unchecked = new Set(jobs.flatMap((job) => (broken.has(job.program) ? job.files : [])));
  const checked = new Map<SourceFile, Judged[]>();
  for (const file of files) {
    const byTool = findings.map((found) => found.filter(({ path }) => path === file.path));
    // Each tool would report the same syntax error.
    const own = byTool.find((found) => found.some(({ rule }) => rule === SYNTAX)) ?? byTool.flat();
    if (file.overtaken) skip(`${shownPath(hook, file.path)} changed while it was being tidied.`);
    else if (!unchecked.has(file)) checked.set(file, await judge(file, own));
  }
  const names = files.filter(({ rewritten }) => rewritten).map(({ path }) => shownPath(hook, path));
  if (names.length > 0) outcomes.push({ notes: [{ kind: 'formatted', step: 'format', detail: listSome(names) }] });
  return { outcome: combine(...outcomes), checked, rewrote: names.length > 0 };
}

function mentionMissing({ session }: HookContext, name: string): Outcome {
  const detail = `${name} was not found in the project or on PATH, so its files are not tidied.`;
  return session.isFirst(detail) ? { ...skipped(detail), person: `belay: ${detail}` } : {};
}

function skipped(detail: string): Outcome {
  return { notes: [{ kind: 'skipped', step: 'format', detail }] };
}
