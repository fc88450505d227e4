import { dirname } from 'node:path';
import { foldersToSearch } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { Problem } from '../../core/system/errors.ts';
import { chooseTools } from './choose.ts';
import { SourceFile, type Original } from './source-file.ts';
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
  jobs: (Pick<Job, 'program' | 'configured' | 'files'> & { tool: Tool })[];
  /** The names of tools that were wanted and not found. */
  missing: Set<string>;
}

interface Setup {
  tool: Tool;
  program?: string;
  configured: boolean;
}

/** Reads the files that some tool takes, and makes one job of all that can share a run. */
export function planJobs(workspace: Workspace, candidates: Candidate[], skip: Job['skip']): Plan {
  const plan: Plan = { jobs: [], missing: new Set() };
  const setupOf = setupFinder(workspace);
  for (const { path, original, byShell, layoutOnly } of candidates) {
    let file: SourceFile | undefined;
    for (const { tool, use } of chooseTools(workspace, path)) {
      const { program, configured } = setupOf(tool, dirname(path));
      if (!program && (configured || use === 'expected')) plan.missing.add(tool.name);
      const needsConfiguration = use === 'if-configured' || (use === 'if-installed' && byShell);
      if (!program || (needsConfiguration && !configured) || (layoutOnly && tool.mayFix)) continue;
      file ??= open({ path, original, layoutOnly }, skip);
      if (!file) break;
      const job = plan.jobs.find(
        (one) => one.tool === tool && one.program === program && one.configured === configured,
      );
      if (job) job.files.push(file);
      else plan.jobs.push({ tool, program, configured, files: [file] });
    }
  }
  return plan;
}

/** Looks for a tool and its configuration once per folder. */
function setupFinder(workspace: Workspace): (tool: Tool, folder: string) => Setup {
  const byFolder = new Map<string, Setup[]>();
  return (tool, folder) => {
    const setups = byFolder.get(folder) ?? [];
    const known = setups.find((setup) => setup.tool === tool);
    if (known) return known;
    const configured = foldersToSearch(workspace, folder).some(tool.configuredIn);
    const setup = { tool, program: tool.find(workspace, folder), configured };
    byFolder.set(folder, [...setups, setup]);
    return setup;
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
