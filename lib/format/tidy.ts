import { dirname } from 'node:path';
import { foldersToSearch, shownPath } from '../project/user-files.ts';
import { recurringFault } from '../session/once.ts';
import { combine, type Outcome } from '../session/outcome.ts';
import type { Hook } from '../session/session.ts';
import { Problem } from '../system/errors.ts';
import { listSome } from '../text/shape.ts';
import { chooseTools } from './choose.ts';
import { judge, type Finding, type Judged } from './findings.ts';
import { SourceFile, type Original } from './source-file.ts';
import type { Job, Tool } from './tool.ts';

export interface Candidate {
  /** As `tidyablePath` gives it. */
  path: string;
  original: () => Promise<Original>;
}

export interface Tidying {
  outcome: Outcome;
  /** Each file that its tools have seen as it now is, with what they found. */
  checked: Map<SourceFile, Judged[]>;
  rewrote: boolean;
}

/** Tidies the files, with one job for all that share a tool. */
export async function tidy(hook: Hook, candidates: Candidate[], handingOver: boolean, broken = new Set<string>()) {
  const outcomes: Outcome[] = [];
  const findings: Finding[] = [];
  const jobs = planJobs(hook, candidates, outcomes);
  const files = new Set(jobs.flatMap((job) => job.files));
  const unchecked = new Set<SourceFile>();
  for (const { tool, ...job } of jobs) {
    try {
      if (!broken.has(job.program)) findings.push(...(await tool.run({ ...job, hook, handingOver })));
    } catch (error) {
      hook.signal.throwIfAborted();
      outcomes.push(recurringFault(hook.session, tool.name, error));
      broken.add(job.program);
    }
    if (broken.has(job.program)) for (const file of job.files) unchecked.add(file);
  }

  const checked = new Map<SourceFile, Judged[]>();
  for (const file of files) {
    const own = findings.filter(({ path }) => path === file.path);
    if (file.overtaken) outcomes.push(skipped(`${shownPath(hook, file.path)} changed while it was being tidied.`));
    else if (!unchecked.has(file)) checked.set(file, await judge(file, own));
  }
  const names = [...files].filter(({ rewritten }) => rewritten).map(({ path }) => shownPath(hook, path));
  if (names.length > 0) outcomes.push({ notes: [{ kind: 'formatted', step: 'format', detail: listSome(names) }] });
  return { outcome: combine(...outcomes), checked, rewrote: names.length > 0 } satisfies Tidying;
}

type Planned = Omit<Job, 'hook' | 'handingOver'> & { tool: Tool };

function planJobs(hook: Hook, candidates: Candidate[], outcomes: Outcome[]): Planned[] {
  const jobs: Planned[] = [];
  const setups = new Map<Tool, Map<string, { program?: string; configured: boolean }>>();
  const setupOf = (tool: Tool, folder: string) => {
    const known = setups.get(tool) ?? new Map();
    const setup = setups.get(tool)?.get(folder) ?? {
      program: tool.find(hook, folder),
      configured: foldersToSearch(hook, folder).some(tool.configuredIn),
    };
    setups.set(tool, known.set(folder, setup));
    return setup;
  };
  const missing = new Set<string>();
  for (const { path, original } of candidates) {
    let file: SourceFile | undefined;
    for (const { tool, use } of chooseTools(hook, path)) {
      const { program, configured } = setupOf(tool, dirname(path));
      if (!program && (configured || use === 'expected')) missing.add(tool.name);
      if (!program || (use === 'if-configured' && !configured)) continue;
      file ??= open({ path, original }, outcomes);
      if (!file) break;
      const job = jobs.find((one) => one.tool === tool && one.program === program && one.configured === configured);
      if (job) job.files.push(file);
      else jobs.push({ tool, program, configured, files: [file] });
    }
  }
  outcomes.push(...[...missing].map((name) => mentionMissing(hook, name)));
  return jobs;
}

function open({ path, original }: Candidate, outcomes: Outcome[]): SourceFile | undefined {
  try {
    return new SourceFile(path, original);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    outcomes.push(skipped(error.message));
    return undefined;
  }
}

function mentionMissing({ session }: Hook, name: string): Outcome {
  const detail = `${name} was not found in the project or on PATH, so its files are not tidied.`;
  return session.isFirst(detail) ? { ...skipped(detail), person: `belay: ${detail}` } : {};
}

function skipped(detail: string): Outcome {
  return { notes: [{ kind: 'skipped', step: 'format', detail }] };
}
