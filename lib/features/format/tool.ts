import { join } from 'node:path';
import type { HookContext } from '../../core/hook/context.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { isFile, readStored } from '../../core/system/files.ts';
import type { Finding } from './findings.ts';
import type { SourceFile } from './source-file.ts';

/** One formatter or linter at work on files that share its program and whether the project configures it. */
export interface Job {
  hook: HookContext;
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
  /** It may change more than layout, and cannot be told not to. */
  mayFix?: boolean;
  /** Rewrites the files that it can improve, and returns what is left. */
  run: (job: Job) => Promise<Finding[]>;
}

export function holdsAny(folder: string, names: string[]): boolean {
  return names.some((name) => isFile(join(folder, name)));
}

/** Whether a file that many tools share, such as package.json, has a part for one of them. */
export function mentions(folder: string, name: string, sign: RegExp): boolean {
  return holdsAny(folder, [name]) && sign.test(readStored(join(folder, name)) ?? '');
}
