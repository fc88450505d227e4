import { basename, dirname, join, resolve } from 'node:path';
import { isFile, listFolder, readStored, realPath, statOf } from '../system/files.ts';
import { upwards } from '../system/paths.ts';

export interface Repo {
  /** The top of the working tree. */
  root: string;
  /** This worktree's own git folder, with HEAD and the index. */
  gitDir: string;
  /** The git folder that all worktrees share, with objects and branches. */
  commonDir: string;
}

/** The repository whose working tree starts at `root`. Read from disk, since a run of git costs as much as a hook. */
export function repoAt(root: string): Repo | undefined {
  const dotGit = join(root, '.git');
  const stats = statOf(dotGit);
  const pointer = stats?.isFile() ? /^gitdir: (.+)/.exec(readStored(dotGit) ?? '')?.[1] : undefined;
  const gitDir = pointer ? realPath(resolve(root, pointer)) : dotGit;
  if (!stats || !isFile(join(gitDir, 'HEAD'))) return undefined;
  const common = pointer && readStored(join(gitDir, 'commondir'))?.trimEnd();
  return { root, gitDir, commonDir: common ? resolve(gitDir, common) : gitDir };
}

export function repoAround(folder: string): Repo | undefined {
  for (const candidate of upwards(folder)) {
    const repo = repoAt(candidate);
    if (repo) return repo;
  }
  return undefined;
}

export function isLinkedWorktree(repo: Repo): boolean {
  return repo.gitDir !== repo.commonDir;
}

/** The folder that stands for all of a repository's worktrees: the main one, or the bare repository. */
export function mainFolderOf(repo: Repo): string {
  if (!isLinkedWorktree(repo)) return repo.root;
  return basename(repo.commonDir) === '.git' ? dirname(repo.commonDir) : repo.commonDir;
}

/** Whether an untracked folder, as git lists it, is another worktree of this repository. */
export function isOwnWorktree(repo: Repo, path: string): boolean {
  return path.endsWith('/') && repoAt(join(repo.root, path))?.commonDir === repo.commonDir;
}

/** The folders of the repository's linked worktrees. */
export function linkedWorktrees({ commonDir }: Repo): string[] {
  const folders = listFolder(join(commonDir, 'worktrees')).map((name) => join(commonDir, 'worktrees', name));
  return folders.flatMap((folder) => {
    const dotGit = readStored(join(folder, 'gitdir'))?.trimEnd();
    return dotGit ? dirname(resolve(folder, dotGit)) : [];
  });
}
