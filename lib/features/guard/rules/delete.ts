import { basename } from 'node:path';
import { isCache, isNamedAsOutput } from '../../../core/loss/regenerable.ts';
import { isPattern, mayName, splitPattern } from '../../../core/shell/paths.ts';
import { isKnown, type FileEffect } from '../../../core/shell/types.ts';
import { entriesBelow, ifReadable } from '../../../core/system/entries.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { isInside, upwards } from '../../../core/system/paths.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { nameOf } from '../paths.ts';
import { isIgnored } from '../repository.ts';
import { isOwn } from '../stakes/own-paths.ts';
import { isTemporary } from '../stakes/throwaway.ts';

/** What is not there yet is judged by its name. */
const FILE_NAME = /[^/]\.(?!git$|app$|bak$|old$)[a-z]{2,5}$/;

export const recursiveDelete: Rule = {
  id: 'delete/recursive',
  summary: 'recursive deletes, except of temp folders, caches, ignored build output and what the session made',
  instead:
    'Use git rm -r, without -f, for tracked files, and delete others by name. Keep throwaway files in $BELAY_SCRATCH.',
  check: (scene) => {
    const moves = lastingMoves(scene);
    return firstFinding(scene.changes, ({ kind, path, recursive: isRecursive }) => {
      if (kind !== 'delete' || !(isRecursive || path.includes('/**/'))) return undefined;
      const lost = [path, ...movedInto(moves, path)].find((one) => !isExpendable(scene, one));
      if (lost === undefined) return undefined;
      if (isAbsent(scene, lost))
        return {
          reason: `This would delete ${nameOf(scene, lost)} recursively, though nothing is there now.`,
          instead: 'Check the path, or leave that delete out.',
        };
      if (isKnown(lost))
        return `This would delete ${nameOf(scene, lost)} recursively, and not all of it is known to be this session's own.`;
      return {
        reason: `This would delete recursively, and the target (${nameOf(scene, lost)}) cannot be known beforehand.`,
        instead: 'Write the path out, or set its variable in the same command.',
      };
    });
  },
};

/** The moves of a call whose files stay where they land. */
function lastingMoves({ changes }: Scene): FileEffect[] {
  const moves = changes.filter(({ by, from }) => from && by?.program === 'mv');
  const sources = new Set(moves.map(({ from }) => from));
  return moves.filter(({ named }) => !sources.has(named));
}

/** What this same call has moved to where it now deletes. */
function movedInto(moves: FileEffect[], folder: string): string[] {
  const [start] = splitPattern(folder);
  return moves.filter(({ path }) => path.startsWith(start) && mayName(folder, path, true)).map(({ from = '' }) => from);
}

function isExpendable(scene: Scene, path: string): boolean {
  // A cache that a project itself lies in says nothing about the project's files.
  const own = isInside(path, scene.project) ? path.slice(scene.project.length) : path;
  return (
    isCache(own) ||
    Boolean(scene.temporary?.some((made) => isInside(path, made) && isKnown(made))) ||
    (path.startsWith('/') &&
      (isTemporary(scene, path) || namesOnlyFiles(scene, path) || isBuildOutput(scene, path) || isOwn(scene, path)))
  );
}

function isAbsent({ facts }: Scene, path: string): boolean {
  if (!isKnown(path) || isPattern(path) || !path.startsWith('/')) return false;
  return facts.ofTree({ best: false, worst: false }, () =>
    facts.askIfUnusual<boolean>(`nothing is at ${path}`, false, () => ifReadable(path, () => !lstatOf(path)) ?? false),
  );
}

/** With -r or without, removing files and links is the same. */
function namesOnlyFiles({ facts }: Scene, path: string): boolean {
  const [folder, rest] = splitPattern(path);
  if (rest.includes('/') || !isKnown(rest) || /^\.?\*+$/.test(rest)) return false;
  return facts.ask(`${path} names only files`, () => {
    const areFolders = isPattern(path)
      ? [...entriesBelow(folder, 1)].flatMap(([entry, isFolder]) => (mayName(path, entry) ? isFolder : []))
      : [ifReadable(path, () => lstatOf(path))?.isDirectory() ?? []].flat();
    return areFolders.length > 0 ? !areFolders.includes(true) : FILE_NAME.test(path);
  });
}

function isBuildOutput({ facts, config, project }: Scene, path: string): boolean {
  return [...upwards(path)].some(
    (folder) =>
      !isInside(project, folder) &&
      isNamedAsOutput(basename(folder), config.guard.disposable) &&
      facts.ofTree({ best: true, worst: true }, () => isIgnored(facts, folder, true)),
  );
}
