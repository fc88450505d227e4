// Before a call destroys or changes a file that no checkpoint holds, a copy goes into belay's state.
import { chmodSync, constants, copyFileSync, rmSync, utimesSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { repoAround } from '../../core/git/locate.ts';
import { rawPathOf } from '../../core/git/raw-path.ts';
import type { HookContext } from '../../core/hook/context.ts';
import { fault, type Outcome } from '../../core/hook/outcome.ts';
import type { Note } from '../../core/journal/entry.ts';
import { filesAtRisk, MOST_COPIED, wipesOut, type FileAtRisk } from '../../core/loss/files-at-risk.ts';
import { keptFilesOf, noteKept, placeForCopy } from '../../core/loss/kept-files.ts';
import { Handiwork } from '../../core/ownership/handiwork.ts';
import { recordOfIgnored } from '../../core/ownership/ignored.ts';
import { blobOf, isHeld, lastLook, readLedger } from '../../core/ownership/ledger.ts';
import { readTurn } from '../../core/ownership/turns.ts';
import type { Workspace } from '../../core/project/workspace.ts';
import { isSecretFile } from '../../core/secrets/names.ts';
import { scratchFolder } from '../../core/session/session.ts';
import type { FileEffect } from '../../core/shell/types.ts';
import { messageOf } from '../../core/system/errors.ts';
import { lstatOf, versionOf } from '../../core/system/files.ts';
import { isInside, withTilde } from '../../core/system/paths.ts';
import { makePrivateFolder } from '../../core/system/private-files.ts';
import { once } from '../../core/system/waiting.ts';
import { recordFacts } from '../../core/verdict/facts.ts';

/** Call it after the look that precedes the call. A call is let through only because of the copy, so a failure stops it. */
export function keepCopies(hook: HookContext, changes: FileEffect[]): Outcome {
  if (!hook.project.optedIn) return {};
  try {
    return { notes: dueForCopy(hook, changes).map(({ path }) => keep(hook, path)) };
  } catch (error) {
    const block = `belay could not keep a copy of what this would destroy: ${messageOf(error)} Tell the person.`;
    return {
      ...fault('copy', error),
      block: hook.config.guard.on_error === 'deny' && hook.config.guard.mode === 'enforce' ? block : undefined,
    };
  }
}

/** Copies a file into the state, and gives the copy's path. */
export function copyAside(workspace: Workspace, path: string): string {
  const { now } = workspace;
  const copy = placeForCopy(workspace, path);
  makePrivateFolder(dirname(copy));
  try {
    copyFileSync(path, copy, constants.COPYFILE_FICLONE);
  } catch (error) {
    rmSync(copy, { force: true });
    throw error;
  }
  chmodSync(copy, 0o600);
  // It expires by its own age, and some systems give it the original's.
  utimesSync(copy, new Date(now()), new Date(now()));
  return copy;
}

function dueForCopy(hook: HookContext, changes: FileEffect[]): FileAtRisk[] {
  const { project, places, session, config } = hook;
  const losing = changes.filter(({ kind, ifAbsent }) => kind !== 'touch' && !ifAbsent);
  const scene = {
    facts: recordFacts(hook),
    project: project.dir,
    mainProject: project.root,
    scratch: scratchFolder(places, session.id),
    config,
    changes,
  };
  const handiwork = once(() => new Handiwork(hook, session.id));
  const unsaved = filesAtRisk(scene, losing).filter(beyondCheckpoints(hook, handiwork));
  if (unsaved.length === 0) return [];

  const [own, kept, turn] = [handiwork(), keptFilesOf(session), turnOf(hook)];
  const hasCopy = (path: string) =>
    kept.some(
      (file) => file.path === path && file.turn === turn && (file.version === versionOf(path) || own.changedLast(path)),
    );
  let room = MOST_COPIED;
  // The guard has stopped a call that would wipe out more than there is room for.
  return unsaved
    .filter(({ path }) => !own.made(path) && !hasCopy(path))
    .sort((a, b) => Number(wipesOut(b.change)) - Number(wipesOut(a.change)))
    .filter(({ size }) => size <= room && (room -= size) >= 0);
}

/** Told from what the last look recorded, so that an ordinary write starts no git. */
function beyondCheckpoints(hook: HookContext, own: () => Handiwork): (file: FileAtRisk) => boolean {
  const { dir } = hook.project;
  const record = recordOfIgnored(hook);
  const [ignored, ledger] = [once(() => record.read()), once(() => readLedger(hook))];
  return ({ path }) => {
    const listed = hook.config.commit.mode !== 'off' && repoAround(dirname(path))?.root === dir && ignored();
    if (!listed || isSecretFile(relative(dir, path))) return true;
    const name = rawPathOf(relative(dir, path));
    const covers = (entry: string) => entry === name || (entry.endsWith('/') && name.startsWith(entry));
    if ([...listed.paths, ...(listed.hidden ?? []), ...(ledger()?.unfollowed ?? [])].some(covers)) return true;
    const { ctimeMs = 0, birthtimeMs = 0 } = lstatOf(path) ?? {};
    // The look that should have seen this change has failed, or is not done yet.
    if (ctimeMs > lastLook(hook) && !own().changedLast(path)) return true;
    const seen = [...(ledger()?.dirty ?? [])].find(([entry]) => covers(entry));
    if (seen) return isHeld(seen[1].now);
    const last = ledger()?.edits.get(name)?.at(-1);
    if (last && blobOf(last.after)) return false;
    // A file that is newer than the list, and that no look has seen, may be ignored too.
    return birthtimeMs > (lstatOf(record.path)?.mtimeMs ?? 0);
  };
}

function keep(hook: HookContext, path: string): Note {
  const { project, places, session, now } = hook;
  const { mode = 0o600, mtimeMs: modified = now() } = lstatOf(path) ?? {};
  const [version, copy] = [versionOf(path), copyAside(hook, path)];
  noteKept(session, {
    at: now(),
    project: project.root,
    dir: project.dir,
    turn: turnOf(hook),
    path,
    copy,
    mode: mode & 0o777,
    modified,
    version,
  });
  return {
    kind: 'copied',
    step: 'copy',
    detail: isInside(path, project.dir) ? relative(project.dir, path) : withTilde(path, places),
  };
}

function turnOf(hook: HookContext): number {
  return readTurn(hook, hook.session.id)?.started ?? 0;
}
