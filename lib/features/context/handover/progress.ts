import { relative } from 'node:path';
import { repoAt } from '../../../core/git/locate.ts';
import { readable } from '../../../core/git/raw-path.ts';
import { callsOf } from '../../../core/ownership/calls.ts';
import { lastLook, readLedger } from '../../../core/ownership/ledger.ts';
import { workIn } from '../../../core/ownership/spans.ts';
import { ownFiles } from '../../../core/ownership/uncommitted.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { Session } from '../../../core/session/session.ts';
import { isInside } from '../../../core/system/paths.ts';

/** What a session has changed in one project. */
export interface Progress {
  /** When it last did. */
  at: number;
  /** The latest first. */
  files: string[];
  places: { dir: string; branch?: string; uncommitted: string[] }[];
}

export function progressOf(workspace: Workspace, session: Session): Progress | undefined {
  const { project, now } = workspace;
  const spans = workIn(session, (span) => span.project === project.root);
  const dirs = [...new Set([...spans.map(({ dir }) => dir), project.dir])];
  const places = dirs.map((dir) => {
    const ledger = readLedger({ ...workspace, project: { ...project, dir } });
    const own = ledger ? ownFiles(ledger, session.id) : [];
    const last = spans.findLast((span) => span.dir === dir);
    return { dir, branch: last ? last.branch : ledger?.branch, own, isUsed: last !== undefined || own.length > 0 };
  });
  // The ledger lags a moment behind the calls, and outside git there is none.
  const written = callsOf(session, now()).filter(({ open, reworks }) => !open && !reworks);
  const changes = [
    ...spans.flatMap(({ at, paths = [] }) => paths.map((path) => ({ at, name: readable(path) }))),
    ...places.flatMap(({ own }) => own.map(({ changedAt, path }) => ({ at: changedAt, name: readable(path) }))),
    ...written.flatMap(({ from, files }) =>
      files
        .filter((path) => isInside(path, project.dir) && (!repoAt(project.dir) || from > lastLook(workspace)))
        .map((path) => ({ at: from, name: relative(project.dir, path) })),
    ),
  ].sort((a, b) => b.at - a.at);
  if (!changes[0]) return undefined;
  return {
    at: changes[0].at,
    files: [...new Set(changes.map(({ name }) => name))],
    places: places
      .filter(({ isUsed }) => isUsed)
      .map(({ dir, branch, own }) => ({ dir, branch, uncommitted: own.map(({ path }) => readable(path)) })),
  };
}
