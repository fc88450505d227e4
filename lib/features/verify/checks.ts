import { open, rm, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Workspace } from '../../core/project/workspace.ts';
import { redactorFor } from '../../core/secrets/redact.ts';
import { makePrivateFolder, replaceFile } from '../../core/system/private-files.ts';
import { endGroups } from '../../core/system/process-id.ts';
import { runInShell } from '../../core/system/shell-command.ts';
import { MEGABYTE, SECOND, sizeOf } from '../../core/text/units.ts';
import { noteResult } from './failing.ts';
import { commandFailure, type Failure } from './failure.ts';
import { setMark } from './marks.ts';

export interface CheckOptions {
  /** Where the output of the command that fails is kept. */
  log: string;
  /** The name of the content that is about to be checked, and a way to name it again afterwards. */
  before: string;
  content: () => Promise<string>;
  onStart?: (command: string) => void;
}

/** Of a runaway log, this much of each end is kept. */
const KEPT_END = 4 * MEGABYTE;

/** Runs the `[verify]` commands up to the first that fails, and remembers a pass. */
export async function runChecks(workspace: Workspace, options: CheckOptions): Promise<Failure | undefined> {
  const { log, before, content, onStart } = options;
  const { run: commands, timeout_seconds } = workspace.config.verify;
  const deadline = workspace.now() + timeout_seconds * SECOND;
  makePrivateFolder(dirname(log));
  // One command may start a server for the next, but none may outlive them all.
  const groups: number[] = [];
  try {
    for (const command of commands) {
      onStart?.(command);
      const failure = await runCheck(workspace, command, { deadline, log, groups });
      if (!failure) continue;
      setMark(workspace, before, false);
      noteResult(workspace, failure);
      return failure;
    }
  } finally {
    await endGroups(groups);
  }
  noteResult(workspace);
  // If the files changed meanwhile, there is no telling which content passed.
  if ((await content()) === before) setMark(workspace, before, true);
  return undefined;
}

async function runCheck(
  workspace: Workspace,
  command: string,
  { deadline, log, groups }: { deadline: number; log: string; groups: number[] },
) {
  const file = await open(log, 'w+', 0o600);
  try {
    // Until it is redacted the output has no name on disk, so not even a kill leaves it behind.
    await rm(log, { force: true });
    const cwd = workspace.project.dir;
    const { pid, failure, timedOut } = await runInShell(workspace, command, { cwd, deadline, log: file.fd });
    groups.push(pid);
    if (!failure) return undefined;
    const redact = redactorFor(workspace.project);
    const output = redact(stripVTControlCharacters(await readBounded(file)));
    replaceFile(log, output);
    return commandFailure(redact(command), { failure, timedOut }, log, output);
  } finally {
    await file.close();
  }
}

async function readBounded(file: FileHandle): Promise<string> {
  const { size } = await file.stat();
  const part = async (position: number, length: number) =>
    (await file.read(Buffer.alloc(length), 0, length, position)).buffer.toString();
  if (size <= 2 * KEPT_END) return part(0, size);
  const gap = `\n[belay left out ${sizeOf(size - 2 * KEPT_END)} here]\n`;
  const [head, tail] = [await part(0, KEPT_END), await part(size - KEPT_END, KEPT_END)];
  // Cut between lines, so that no half of a secret is left for the redactor to miss.
  return head.slice(0, head.lastIndexOf('\n') + 1 || undefined) + gap + tail.slice(tail.indexOf('\n') + 1);
}
