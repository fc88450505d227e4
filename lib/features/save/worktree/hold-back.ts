import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { isOwnWorktree } from '../../../core/git/locate.ts';
import { onDisk, readable, type RawPath } from '../../../core/git/raw-path.ts';
import type { PathStatus } from '../../../core/git/status.ts';
import { ABSENT, filtersOf, GITLINK } from '../../../core/git/trees.ts';
import { isClientsOwn, isPlaceholder } from '../../../core/host/places.ts';
import { readonlyGlobs } from '../../../core/project/readonly.ts';
import { breakingSeal } from '../../../core/seal/broken.ts';
import { isSecretFile } from '../../../core/secrets/names.ts';
import { failsWith } from '../../../core/system/errors.ts';
import { lstatOf, readStored } from '../../../core/system/files.ts';
import { globMatcher } from '../../../core/system/globs.ts';
import { MEGABYTE, sizeOf } from '../../../core/text/units.ts';
import type { Worktree } from './worktree.ts';

export interface Held {
  /** The file, or the folder that stands for many. */
  name: string;
  reason: string;
  /** How to let it through. */
  remedy: string;
  /** Found in its content, which the agent can put right. */
  hasSecret?: boolean;
  /** The file or folder that git ignored. */
  wasIgnored?: RawPath;
  /** Only for want of room, and so not from a commit. */
  forRoom?: boolean;
  /** Nobody would want it committed, so nobody is told. */
  quiet?: boolean;
}

export type HeldPaths = Map<RawPath, Held>;

export const ALLOW = 'list it under [commit] allow';
const DEPENDENCIES =
  /^(?:.*?\/)??(?:node_modules|bower_components|\.venv|site-packages|__pycache__|\.tox|\.(?:mypy|pytest|ruff)_cache|\.terraform|\.gradle|\.pnpm-store|renv\/library)\//;
const LITTER =
  /(^|\/)(\.DS_Store|\._[^/]+|Thumbs\.db|desktop\.ini|nohup\.out|\.[^/]+\.sw[a-p]|[^/]+~|\.#[^/]+|#[^/]+#|\.~lock\.[^/]+#|~\$[^/]+|\.nfs[\da-f]+|[^/]+\.tmp\.\d+\.\w+)$/;
/** Marks a virtual environment or a cache of any name. */
const DEPENDENCY_MARKER = /^(.+\/)(?:pyvenv\.cfg|CACHEDIR\.TAG|conda-meta\/history)$/;

/** What must stay out of git, judged without reading a file. A deletion is held only where it breaks a seal. */
export async function holdByPath(worktree: Worktree, paths: PathStatus[]): Promise<HeldPaths> {
  const held: HeldPaths = new Map();
  if (paths.length === 0) return held;
  const isAllowed = globMatcher(worktree.workspace.config.commit.allow);
  const markedFolders = paths.flatMap(({ path }) => DEPENDENCY_MARKER.exec(readable(path))?.[1] ?? []);
  const broken = new Set(
    await breakingSeal(
      worktree.workspace,
      paths.map(({ path }) => readable(path)),
    ),
  );
  const judged: PathStatus[] = [];
  for (const status of paths) {
    const name = readable(status.path);
    if (broken.has(name)) {
      held.set(status.path, { name, reason: 'not as sealed', remedy: 'put it back, or reseal with belay seal' });
    } else if (!isDeletion(status) && !isAllowed(name.replace(/\/$/, ''))) {
      const hold = asRepository(worktree, status, name) ?? byName(worktree, status, name, markedFolders);
      if (hold) held.set(status.path, hold);
      else judged.push(status);
    }
  }
  return new Map([
    ...held,
    ...(await holdBySize(
      worktree,
      judged.map(({ path }) => path),
    )),
  ]);
}

/** Files that are too large or cannot be read. */
export async function holdBySize(worktree: Worktree, paths: RawPath[]): Promise<HeldPaths> {
  const held: HeldPaths = new Map();
  const limit = worktree.workspace.config.commit.max_file_mb * MEGABYTE;
  const large: RawPath[] = [];
  for (const path of paths) {
    const file = onDisk(worktree.repo, path);
    const stats = lstatOf(file);
    if (!stats?.isFile()) continue;
    if (failsWith('EACCES', () => accessSync(file, constants.R_OK))) {
      held.set(path, { name: readable(path), reason: 'not readable', remedy: 'fix its permissions, or ignore it' });
    } else if (stats.size > limit) {
      large.push(path);
      held.set(path, {
        name: readable(path),
        reason: `over ${sizeOf(limit)}`,
        remedy: `track it with Git LFS, or ${ALLOW}`,
      });
    }
  }
  for (const path of await takenByLfs(worktree, large)) held.delete(path);
  return held;
}

function isDeletion({ staged, unstaged }: PathStatus): boolean {
  return unstaged ? unstaged === 'deleted' : staged?.mode === ABSENT;
}

function asRepository({ repo }: Worktree, status: PathStatus, name: string): Held | undefined {
  const isNewLink = status.workingMode === GITLINK && status.committed?.mode !== GITLINK;
  const isSubmodule = () => readStored(join(repo.root, '.gitmodules'))?.includes(`= ${name}\n`);
  if (!name.endsWith('/') && (!isNewLink || isSubmodule())) return undefined;
  const quiet = isOwnWorktree(repo, name);
  return { name, reason: 'a repository of its own', remedy: 'make it a submodule, or ignore it', quiet };
}

function byName(
  { workspace, repo }: Worktree,
  status: PathStatus,
  name: string,
  markedFolders: string[],
): Held | undefined {
  const isNew = (status.committed?.mode ?? ABSENT) === ABSENT;
  const folder = isNew && (markedFolders.find((marked) => name.startsWith(marked)) ?? DEPENDENCIES.exec(name)?.[0]);
  if (folder) return { name: folder, reason: 'dependencies or caches', remedy: `ignore it, or ${ALLOW}` };
  const isUnwanted = () => LITTER.test(name) || isClientsOwn(name) || isPlaceholder(lstatOf(onDisk(repo, status.path)));
  if (isNew && !status.staged && isUnwanted())
    return { name, reason: 'litter, or personal', remedy: 'git add it', quiet: true };
  if (isSecretFile(name)) return { name, reason: 'a file for secrets', remedy: `ignore it, or ${ALLOW}` };

  const isData = () =>
    globMatcher(readonlyGlobs(workspace).inside)(name) ||
    (workspace.config.research.pipeline && name.startsWith('data/'));
  if (isNew && !status.staged && isData())
    return { name, reason: 'new data, which may be restricted', remedy: 'git add it, or ignore it' };
  return undefined;
}

async function takenByLfs(worktree: Worktree, paths: RawPath[]): Promise<RawPath[]> {
  // Where LFS is not installed, its attribute does nothing.
  if (paths.length === 0 || !(await worktree.maybe(['config', '--get-regexp', '^filter\\.lfs\\.(clean|process)$'])))
    return [];
  const filters = await filtersOf(worktree, paths);
  return paths.filter((path) => filters.get(path) === 'lfs');
}
