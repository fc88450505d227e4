import type { HookContext } from '../../core/hook/context.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import type { Finding } from './findings.ts';
import type { SourceFile } from './source-file.ts';

/** One formatter or linter at work on files that share its program and the project's set-up of it. */
export interface Job {
  hook: HookContext;
  program: string;
  /** The project keeps these files in the tool's style. If not, one that was not in it before keeps its own. */
  configured: boolean;
  /** Where the project sets the tool up. */
  folder: string;
  /** The arguments of the project's own command for the tool, as written. */
  projectArgs: string;
  files: SourceFile[];
  /** Whether what was put off while the agent worked is now to be fixed. */
  handingOver: boolean;
  /** Journals why a file was passed over. */
  skip: (detail: string) => void;
}

export interface Tool {
  name: string;
  /** What to call `run` with for files in `folder`: the project's own copy, else the one on PATH. */
  find: (workspace: Workspace, folder: string) => string | undefined;
  /** It may change more than layout, and cannot be told not to. */
  mayFix?: boolean;
  /** Rewrites the files that it can improve, and returns what is left. */
  run: (job: Job) => Promise<Finding[]>;
}
