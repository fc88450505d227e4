// Passes are remembered in belay's state, which the guard keeps the agent from writing to.
import { join } from 'node:path';
import type { Workspace } from '../../core/project/workspace.ts';
import { readRecord, writeRecord } from '../../core/system/private-files.ts';
import { shortHash } from '../../core/text/hash.ts';

const MOST_KEPT = 50;

export function hasMark(workspace: Workspace, content: string): boolean {
  return marksOf(workspace).includes(markFor(workspace, content));
}

/** A failure takes back an earlier pass of the same content. */
export function setMark(workspace: Workspace, content: string, passed: boolean): void {
  const mark = markFor(workspace, content);
  const others = marksOf(workspace).filter((other) => other !== mark);
  const marks = passed ? [mark, ...others].slice(0, MOST_KEPT) : others;
  writeRecord(verifyFile(workspace, 'json'), { marks });
}

/** The worktree counts too: another one has other ignored files, such as dependencies. */
export function markFor({ project, config }: Workspace, content: string): string {
  return JSON.stringify([project.dir, content, config.verify.run]);
}

export function verifyFile({ places, project }: Workspace, extension: 'json' | 'log'): string {
  return join(places.state, 'verify', `${shortHash(project.root)}.${extension}`);
}

function marksOf(workspace: Workspace): string[] {
  return readRecord<{ marks: string[] }>(verifyFile(workspace, 'json'))?.marks ?? [];
}
