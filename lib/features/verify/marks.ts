// Passes are remembered in belay's state, which the guard keeps the agent from writing to.
import type { Workspace } from '../../core/project/workspace.ts';
import { recordOf } from '../../core/state/store.ts';
import { CANNOT_WRITE, unless } from '../../core/system/errors.ts';

const MOST_KEPT = 50;

export function hasMark(workspace: Workspace, content: string): boolean {
  return marksOf(workspace).includes(markFor(workspace, content));
}

/** A failure takes back an earlier pass of the same content. */
export function setMark(workspace: Workspace, content: string, passed: boolean): void {
  const mark = markFor(workspace, content);
  const others = marksOf(workspace).filter((other) => other !== mark);
  const marks = passed ? [mark, ...others].slice(0, MOST_KEPT) : others;
  // In the client's sandbox it cannot be kept, and Stop then runs the checks again.
  unless(CANNOT_WRITE, () => recordOf(workspace, 'passes').write({ marks }));
}

/** The worktree counts too: another one has other ignored files, such as dependencies. */
export function markFor({ project, config }: Workspace, content: string): string {
  return JSON.stringify([project.dir, content, config.verify.run]);
}

function marksOf(workspace: Workspace): string[] {
  return recordOf<{ marks: string[] }>(workspace, 'passes').read()?.marks ?? [];
}
