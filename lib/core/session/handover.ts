// What was said in a session. It is private: only the same project's briefing and the report show it.
import { basename } from 'node:path';
import type { HookContext } from '../hook/context.ts';
import type { Project } from '../project/project.ts';
import type { Workspace } from '../project/workspace.ts';
import { pathsOf } from '../state/locate.ts';
import { RECORDS } from '../state/records.ts';
import { recordOf } from '../state/store.ts';
import { statOf } from '../system/files.ts';
import { DAY } from '../text/units.ts';

export interface Exchange {
  at: number;
  asked?: string;
  said?: string;
  /** The turn changed files. */
  worked?: boolean;
}

export interface Handover {
  session: string;
  /** The first, and the latest few. */
  turns: Exchange[];
  /** The unfinished ones. */
  todos: { id?: string; text: string }[];
  /** How the checks last stood, by worktree. */
  checks: Record<string, string>;
  /** Its last save, where that was a snapshot. */
  snapshot?: { commit: string; cause: string };
  /** Its last words will be about the state file, and so add to those before. */
  inPostscript?: boolean;
}

type Scope = Pick<Workspace, 'places' | 'config' | 'now'> & { project: Pick<Project, 'root' | 'dir'> };

export function readHandover(scope: Scope, session: string): Handover | undefined {
  const kept = scope.config.context.handover ? recordOf<Handover>(scope, 'handover', { session }).read() : undefined;
  // A session that is resumed for weeks keeps its file young.
  const turns = kept?.turns.filter(({ at }) => scope.now() - at < RECORDS.handover.lasts * DAY) ?? [];
  return kept && turns.length > 0 ? { ...kept, turns } : undefined;
}

export function updateHandover(hook: HookContext, change: (handover: Handover) => Partial<Handover>): void {
  if (!hook.config.context.handover) return;
  const session = hook.session.id;
  const before = readHandover(hook, session) ?? { session, turns: [{ at: hook.now() }], todos: [], checks: {} };
  recordOf<Handover>(hook, 'handover', { session }).write({ ...before, ...change(before) });
}

/** The sessions that left one in the project, the latest to write first. */
export function handoversIn({ places, project }: Workspace): { session: string; written: number }[] {
  return pathsOf(places, 'handover', { root: project.root })
    .map((path) => ({ session: basename(path, '.json'), written: statOf(path)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.written - a.written);
}
