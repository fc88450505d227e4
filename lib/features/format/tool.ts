import type { Workspace } from '../../core/project/workspace.ts';
import type { Hook } from '../../core/session/session.ts';
import type { Finding } from './findings.ts';
import type { SourceFile } from './source-file.ts';

/** One formatter or linter at work on files that share its program and whether the project configures it. */
export interface Job {
  hook: Hook;
  program: string;
  /** If not, a file that was not in the tool's style before keeps its own. */
  configured: boolean;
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
  /** Whether this very folder holds a configuration for it. */
  configuredIn: (folder: string) => boolean;
  /** Rewrites the files that it can improve, and returns what is left. */
  run: (job: Job) => Promise<Finding[]>;
}
