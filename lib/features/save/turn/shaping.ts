// Notices when someone shapes history by hand, so that belay steps back.
import { Claims } from '../../../core/ownership/claims.ts';
import { isHeld, versionIn, type Ledger } from '../../../core/ownership/ledger.ts';
import type { Turn } from '../../../core/ownership/turns.ts';
import { ownFiles } from '../../../core/ownership/uncommitted.ts';
import { pauseCommits, readPause, settlePause } from '../../../core/saving/pause.ts';
import { statOf } from '../../../core/system/files.ts';
import { once } from '../../../core/system/waiting.ts';
import type { Capture } from '../worktree/capture.ts';
import { Worktree } from '../worktree/worktree.ts';
import { reflogOf } from './head-moves.ts';
import type { Move } from './note-edits.ts';

const LEFT_OUT = "a commit left some of the session's work out";

interface Signs {
  captured: Capture;
  moves: Move[];
  claims: () => Claims;
  /** The time of the last look. */
  since: number;
  turns: Turn[];
  /** No command is half way through, as one that has stashed the work for a moment. */
  atRest: boolean;
}

export function noteShaping(worktree: Worktree, ledger: Ledger, signs: Signs): void {
  const { workspace, repo } = worktree;
  const { moves, claims, since, turns, atRest } = signs;
  followShelvedWork(worktree, ledger);
  if (atRest || moves.length > 0) settlePause(workspace, (path) => ledger.dirty.has(path));
  noteStaged(worktree, ledger, signs);

  const movedAt = moves.length > 0 ? (statOf(reflogOf(repo))?.mtimeMs ?? workspace.now()) : 0;
  const takenBack = moves
    .filter(({ kind }) => kind === 'reset')
    .flatMap(({ changes }) => changes.map(({ path }) => path));
  pauseCommits(
    workspace,
    'a reset took a commit back',
    takenBack.filter((path) => ledger.dirty.has(path)),
  );

  const commits = moves.filter(({ kind }) => kind === 'commit');
  if (commits.length === 0) return;
  // An amendment can take a session's work out of HEAD and leave it in the file.
  const takenOut = commits
    .flatMap(({ changes }) => changes)
    .filter(({ path, before }) => {
      const last = ledger.edits.get(path)?.at(-1);
      return last?.owner && last.after === versionIn(before) && last.after === ledger.dirty.get(path)?.now;
    });
  if (turns.some(({ attended }) => attended))
    pauseCommits(
      workspace,
      LEFT_OUT,
      takenOut.map(({ path }) => path),
    );
  const author = claims().gitUser({ from: since, to: movedAt });
  const toTell = author ?? claims().scriptUser({ from: movedAt, to: movedAt });
  if (toTell) ledger.commits.push(...commits.map(({ from, to }) => ({ session: toTell, from, to })));
  const taken = commits.flatMap(({ changes }) => changes.flatMap(({ path }) => ledger.edits.get(path) ?? []));
  for (const { session, attended } of turns) {
    // A commit of the person's own files says nothing about the session's.
    if (session !== author && !taken.some(({ owner, moment }) => owner === session && moment.to <= movedAt)) continue;
    const leftOut = ownFiles(ledger, session).filter(({ changedAt, after }) => changedAt <= movedAt && !isHeld(after));
    if (attended)
      pauseCommits(
        workspace,
        LEFT_OUT,
        leftOut.map(({ path }) => path),
      );
    else for (const { path } of leftOut) for (const edit of ledger.edits.get(path) ?? []) edit.leftOut = true;
  }
}

/** A stash looks like a discard, and ends a pause. So the pause comes back with the work. */
function followShelvedWork({ workspace }: Worktree, { dirty, edits }: Ledger): void {
  const pause = readPause(workspace);
  for (const path of pause?.paths ?? []) {
    const last = edits.get(path)?.at(-1);
    if (last && !dirty.has(path) && !last.committed && !last.incoming) last.endedPause = pause?.cause;
  }
  for (const path of dirty.keys()) {
    const all = edits.get(path) ?? [];
    const [shelving, last] = [all.findLast(({ endedPause }) => endedPause), all.at(-1)];
    if (!shelving?.endedPause || !(last?.carried || last?.after === shelving.before)) continue;
    pauseCommits(workspace, shelving.endedPause, [path]);
    shelving.endedPause = undefined;
  }
}

function noteStaged({ index }: Worktree, ledger: Ledger, { captured, claims, since }: Signs): void {
  const isBySession = once(() => {
    const at = statOf(index)?.mtimeMs ?? 0;
    return Boolean(claims().gitUser({ from: since, to: at }) ?? claims().scriptUser({ from: at, to: at }));
  });
  ledger.staged = new Map(
    captured.paths.flatMap(({ path, staged }) => {
      if (!staged) return [];
      const [known, version] = [ledger.staged.get(path), versionIn(staged)];
      return [[path, known?.version === version ? known : { version, accepted: isBySession() }]];
    }),
  );
}
