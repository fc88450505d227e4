import { join } from 'node:path';
import { foldersToSearch } from '../../core/project/user-files.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { Problem } from '../../core/system/errors.ts';
import { findOnPath, isExecutable } from '../../core/system/paths.ts';
import { run, type RunResult } from '../../core/system/run.ts';
import { inWholeWords } from '../../core/text/shape.ts';
import { durationOf, SECOND } from '../../core/text/units.ts';
import type { Job } from './tool.ts';

/** For one run of a tool. */
export const TOOL_DEADLINE = 15 * SECOND;
/** Forced colour beats NO_COLOR, and spoils the output that belay reads. rustup would download a missing toolchain. */
const TOOL_ENV = { NO_COLOR: '1', FORCE_COLOR: undefined, CLICOLOR_FORCE: undefined, RUSTUP_AUTO_INSTALL: '0' };
const OWN_PROGRAMS = ['node_modules/.bin', '.venv/bin', 'venv/bin'];

/** The project's copy that is nearest to `folder`, else the one on PATH. Nothing is ever downloaded. */
export function findProgram(name: string, workspace: Workspace, folder: string): string | undefined {
  const own = foldersToSearch(workspace, folder).flatMap((dir) => OWN_PROGRAMS.map((bin) => join(dir, bin, name)));
  return own.find(isExecutable) ?? findOnPath(name, workspace.env);
}

/** Callers pass absolute paths, which no program takes for a flag. */
export async function runTool(
  { hook, program, files }: Job,
  args: string[],
  { cwd = hook.project.dir, input }: { cwd?: string; input?: string } = {},
): Promise<RunResult> {
  const timeoutMs = TOOL_DEADLINE + (files.length - 1) * SECOND;
  const result = await run(hook, program, args, { cwd, input, timeoutMs, env: { ...hook.env, ...TOOL_ENV } });
  if (result.timedOut) throw timedOut(timeoutMs);
  return result;
}

/** The output of a tool that exits with 1 for findings, and with more when it could not do its work. */
export function outputOf(result: RunResult): string {
  const { exitCode, stdout } = result;
  if (exitCode === 0 || (exitCode === 1 && stdout.length > 0)) return stdout.toString();
  throw toolFailure(result);
}

export function toolFailure({ exitCode, stderr }: Pick<RunResult, 'exitCode' | 'stderr'>): Problem {
  return new Problem(inWholeWords(stderr, 300) || `It ended with ${exitCode ?? 'a signal'} and no message.`);
}

export function timedOut(ms: number): Problem {
  return new Problem(`It was stopped after ${durationOf(ms)}.`);
}
