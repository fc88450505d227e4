import { findProject } from '../../core/project/project.ts';
import { openWorkspace, type Workspace } from '../../core/project/workspace.ts';
import { Problem } from '../../core/system/errors.ts';
import type { System } from '../../core/system/system.ts';

export interface Cli extends System {
  cwd: string;
  /** The width of the terminal, or of a page where the output goes elsewhere. */
  columns: number;
  /** Shows a passing line on a terminal, and nothing elsewhere. */
  progress: (line: string) => void;
}

export interface Result {
  text: string;
  /** What goes to a pipe in place of the text, since a patch may be in any encoding. */
  bytes?: Buffer;
  /** What `--json` prints. */
  data: unknown;
  /** A finding or a failure: exit 1. */
  failed?: boolean;
}

export interface Command<Options = object> {
  /** The name and arguments, as commander writes them: `diff [session]`. */
  usage: string;
  summary: string;
  example: string;
  /** Descriptions by flag, as commander writes them: `--since <time>`. */
  options?: Record<string, string>;
  run(cli: Cli, args: string[], options: Options): Result | Promise<Result>;
}

/** A command was called wrongly: exit 2. */
export class UsageError extends Problem {}

export function workspaceHere(cli: Cli): Workspace {
  const project = findProject(cli.places, cli.cwd);
  if (!project) throw new Problem(`${cli.cwd} is not in an opted-in project. Opt in with: belay init`);
  return openWorkspace(cli, project);
}
