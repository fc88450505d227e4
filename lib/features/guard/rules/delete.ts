import { basename } from 'node:path';
import { findProject } from '../../../core/project/project.ts';
import { Options } from '../../../core/shell/options.ts';
import { isPattern, matchesWildcard, mayName, splitPattern } from '../../../core/shell/paths.ts';
import { isKnown, UNKNOWN, type FileEffect } from '../../../core/shell/types.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { isInside, upwards } from '../../../core/system/paths.ts';
import { firstFinding, type Rule, type Scene } from '../../../core/verdict/rule.ts';
import { homeOf, tempFolderOf } from '../../../core/verdict/temp.ts';
import { ifReadable, realPathOf } from '../machine.ts';
import { entriesBelow, nameOf } from '../paths.ts';
import { isIgnored } from '../repository.ts';

/** Tools make these again by themselves, wherever they are. */
const CACHE =
  /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.(parcel|sass)-cache|\.(eslint|stylelint)cache|\.ipynb_checkpoints|\.hypothesis|\.nyc_output|\.turbo|\.vite|\.DS_Store|\.coverage|.*\.(py[co]|py\[c?od?\]|py\[cod\]|tsbuildinfo))$/;
/** What is not there yet is judged by its name. */
const FILE_NAME = /[^/]\.(?!git$|app$|bak$|old$)[a-z]{2,5}$/;
const DISK = /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper\/|loop|md|dm-|\uE000)/;
const SYSTEM_FOLDER = /^(\/private)?\/(bin|boot|etc|lib|lib64|opt|sbin|usr|var|home|Users|System|Library)?$/;

const recursive: Rule = {
  id: 'delete/recursive',
  summary: 'recursive deletes, except of temp folders, tool caches and ignored build output',
  instead:
    'Use git rm -r, without -f, for tracked files, and delete others by name. Keep throwaway files in $BELAY_SCRATCH.',
  check: (scene) => {
    const moves = lastingMoves(scene);
    return firstFinding(scene.changes, ({ kind, path, recursive: isRecursive }) => {
      if (kind !== 'delete' || !(isRecursive || path.includes('/**/'))) return undefined;
      const lost = [path, ...movedInto(moves, path)].find((one) => !isExpendable(scene, one));
      if (lost === undefined) return undefined;
      if (isKnown(lost)) return `This would delete ${nameOf(scene, lost)} recursively.`;
      return {
        reason: `This would delete recursively, and the target (${nameOf(scene, lost)}) cannot be known beforehand.`,
        instead: 'Write the path out, or set its variable in the same command.',
      };
    });
  },
};

const device: Rule = {
  id: 'delete/device',
  summary: 'mkfs, and dd or any other write onto a disk',
  instead: 'Work on an image file, or leave this to the person.',
  check: ({ commands, changes }) =>
    firstFinding(
      changes,
      ({ kind, named }) => kind === 'write' && DISK.test(named) && 'This would overwrite a disk.',
    ) ??
    firstFinding(commands, ({ program, args }) => {
      const options = new Options(args);
      const formats =
        /^(mkfs|newfs|mke2fs$|mkswap$|mkdosfs$|blkdiscard$)/.test(program) ||
        (program === 'wipefs' && options.has('a all o offset') && !options.has('n no-act'));
      const erases = formats
        ? options.operands.some((word) => word.startsWith('/dev/') || word.startsWith(UNKNOWN))
        : program === 'diskutil' && /^(erase|zero|random|secureErase|partition|reformat)/.test(args[0] ?? '');
      return erases && `${program} would erase a disk.`;
    }),
};

const permissions: Rule = {
  id: 'delete/permissions',
  summary: 'recursive chmod or chown of home, root or a system folder',
  instead: 'Name the one folder that needs the change.',
  check: (scene) =>
    firstFinding(scene.changes, ({ kind, path, named, recursive: isRecursive }) => {
      if (kind !== 'touch' || !(isRecursive || path.endsWith('/**/*'))) return undefined;
      const folder = path.replace(/(\/\*\*)?\/\.?\*$/, '') || '/';
      const isVast = SYSTEM_FOLDER.test(folder) || SYSTEM_FOLDER.test(named) || isInside(homeOf(scene.facts), folder);
      return isVast && `This would change the mode or owner of everything in ${folder}.`;
    }),
};

export const DELETE_RULES = [recursive, device, permissions];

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
    own.split('/').some((name) => CACHE.test(name)) ||
    Boolean(scene.temporary?.some((made) => isInside(path, made) && isKnown(made))) ||
    (path.startsWith('/') && (isTemporary(scene, path) || namesOnlyFiles(scene, path) || isBuildOutput(scene, path)))
  );
}

function isTemporary(scene: Scene, path: string): boolean {
  const [start, rest] = splitPattern(path);
  const temp = tempFolderOf(scene, start);
  if (!temp) return false;
  if (temp === realPathOf(scene.facts, scene.scratch)) return true;
  // Other programs keep things there too.
  if (start === temp && /^[*/\uE000]*$/.test(rest)) return false;
  const kept = [scene.project, scene.mainProject, homeOf(scene.facts)];
  if (kept.some((folder) => mayName(path, folder, true))) return false;
  if (kept.some((folder) => isInside(folder, start) && reachesInto(scene, path, folder))) return false;
  return !scene.facts.ask(`${start} is in an opted-in project`, ({ places }) =>
    Boolean(ifReadable(start, () => !isInside(temp, findProject(places, start)?.dir ?? '/'))),
  );
}

function reachesInto({ facts }: Scene, pattern: string, folder: string): boolean {
  const mayReach = pattern.includes('**') || pattern.split('/').length > folder.split('/').length;
  const search = () => [...entriesBelow(folder)].some(([entry]) => mayName(pattern, entry));
  return mayReach && facts.ask(`${pattern} matches in ${folder}`, search);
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
      config.guard.disposable.some((name) => matchesWildcard(basename(folder), name)) &&
      isIgnored(facts, folder, true),
  );
}
