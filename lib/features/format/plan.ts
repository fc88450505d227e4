import { dirname } from 'node:path';
import type { Workspace } from '../../core/project/workspace.ts';
import { Problem } from '../../core/system/errors.ts';
import { chooseTools, kindOf } from './choose.ts';
import { SourceFile, type Original } from './source-file.ts';
import { Chooser } from './style/chooser.ts';
import { DOCUMENTS } from './style/styles.ts';
import type { Job, Tool } from './tool.ts';

export interface Candidate {
  /** As `tidyablePath` gives it. */
  path: string;
  original: () => Promise<Original>;
  /** Changed by a command, so a document or data file may be some program's output. */
  byShell?: boolean;
  /** Some of it may be the person's, so no fix may delete or rewrite code. */
  layoutOnly?: boolean;
}

export interface Plan {
  jobs: (Pick<Job, 'program' | 'configured' | 'folder' | 'projectArgs' | 'files'> & { tool: Tool })[];
  /** The names of tools that were wanted and not found. */
  missing: Set<string>;
}

/** Reads the files that some tool takes, and makes one job of all that can share a run. */
export function planJobs(workspace: Workspace, candidates: Candidate[], skip: Job['skip']): Plan {
  const plan: Plan = { jobs: [], missing: new Set() };
  const chooser = new Chooser(workspace);
  const programOf = programFinder(workspace);
  for (const { path, original, byShell, layoutOnly } of candidates) {
    let file: SourceFile | undefined;
    const choices = chooseTools(workspace, chooser, path);
    const isDocument = DOCUMENTS.includes(kindOf(path));
    // On code, a default is expected unless the project has a tool of its own.
    const isExpected = !isDocument && choices.every(({ source }) => !source);
    for (const { tool, wanted, configured, folder, projectArgs } of choices) {
      if (typeof tool === 'string') continue;
      const program = programOf(tool, dirname(path));
      if (!program && (wanted || isExpected)) plan.missing.add(tool.name);
      if (!program || (isDocument && byShell && !configured) || (layoutOnly && tool.mayFix)) continue;
      file ??= open({ path, original, layoutOnly }, skip);
      if (!file) break;
      const setup = { tool, program, configured, folder, projectArgs };
      const job = plan.jobs.find((one) =>
        Object.entries(setup).every(([key, value]) => Reflect.get(one, key) === value),
      );
      if (job) job.files.push(file);
      else plan.jobs.push({ ...setup, files: [file] });
    }
  }
  return plan;
}

/** Looks for a tool once per folder. */
function programFinder(workspace: Workspace): (tool: Tool, folder: string) => string | undefined {
  const found = new Map<string, string | undefined>();
  return (tool, folder) => {
    const key = `${tool.name} in ${folder}`;
    if (!found.has(key)) found.set(key, tool.find(workspace, folder));
    return found.get(key);
  };
}

function open({ path, original, layoutOnly }: Candidate, skip: Job['skip']): SourceFile | undefined {
  try {
    return new SourceFile(path, original, layoutOnly);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    skip(error.message);
    return undefined;
  }
}
