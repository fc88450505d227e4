import {
  closeSync,
  constants,
  copyFileSync,
  fstatSync,
  linkSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { Git } from '../../../core/git/git.ts';
import { repoAt } from '../../../core/git/locate.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { CANNOT_WRITE, hasCode, Problem, unless } from '../../../core/system/errors.ts';
import { listFolder, realPath, statOf, versionOf } from '../../../core/system/files.ts';
import { isInside } from '../../../core/system/paths.ts';
import { isAlive, thisProcess } from '../../../core/system/process-id.ts';
import { shortHash } from '../../../core/text/hash.ts';

let filesNamed = 0;

/** Why belay cannot save in this project at all. */
export function whyUnsavable({ project, places }: Workspace): string | undefined {
  if (!repoAt(project.dir)) return `${project.dir} is not a git repository, so nothing is saved. Run: git init`;
  if (isInside(realPath(places.home), project.dir)) return 'The home folder is never committed, since it holds keys.';
  return undefined;
}

/** A project's working tree, with the temporary indexes through which belay reads it. Disposing removes those. */
export class Worktree extends Git {
  readonly workspace: Workspace;
  /** The person's index. */
  readonly index: string;
  /** belay's own folder inside git's. */
  readonly folder: string;
  readonly #temporary: string[] = [];

  constructor(workspace: Workspace) {
    const repo = repoAt(workspace.project.dir);
    const refusal = whyUnsavable(workspace);
    if (!repo || refusal) throw new Problem(refusal);
    super(workspace, repo);
    this.workspace = workspace;
    this.index = join(repo.gitDir, 'index');
    this.folder = join(repo.gitDir, 'belay');
    // Not private: others may share the repository. If it cannot be made, the step that needs it says so.
    if (!statOf(this.folder)) unless(['EEXIST', ...CANNOT_WRITE], () => mkdirSync(this.folder));
  }

  /** For putting things back, which must finish even when the event is cancelled. */
  uncancellable(): Worktree {
    return new Worktree({ ...this.workspace, signal: new AbortController().signal });
  }

  /** A free name that says who uses it, so that only a dead owner's files are ever swept. */
  temporary(kind: string): string {
    const path = join(this.folder, `${kind}.${thisProcess()}.${++filesNamed}`);
    this.#temporary.push(path);
    return path;
  }

  /** The temporary files of a kind whose owners are alive. */
  inUse(kind: string): string[] {
    return listFolder(this.folder).filter((name) => name.startsWith(`${kind}.`) && isAlive(name.split('.')[1] ?? ''));
  }

  sweep(): void {
    for (const name of listFolder(this.folder)) {
      const owner = name.split('.')[1];
      if (owner && /^\d+-\d+$/.test(owner) && !isAlive(owner))
        rmSync(join(this.folder, name), { force: true, recursive: true });
    }
  }

  /** git replaces an index and never writes into one, so a link is as good as a copy. */
  copyOfIndex(source = this.index): string {
    const copy = this.temporary('index');
    unless(['ENOENT'], () => linkOrCopy(source, copy));
    return copy;
  }

  /** Makes `index` the person's. The caller holds git's lock. */
  adoptIndex(index: string): void {
    renameSync(index, this.index);
  }

  /** Changes with every write of the person's index. */
  indexVersion(): string {
    return shortHash(`${versionOf(this.index)} ${fingerprintOf(this.index)}`);
  }

  [Symbol.dispose](): void {
    for (const path of this.#temporary) rmSync(path, { force: true, recursive: true });
  }
}

/** Atomic, and fails if `target` exists. */
export function linkOrCopy(source: string, target: string): void {
  try {
    linkSync(source, target);
  } catch (error) {
    if (!hasCode(error, 'EPERM', 'ENOTSUP', 'EXDEV')) throw error;
    // Some file systems have no links. git trusts entries that are older than the index, so the copy must not be newer.
    const seconds = Math.floor((statOf(source)?.mtimeMs ?? 0) / 1000);
    copyFileSync(source, target, constants.COPYFILE_EXCL);
    utimesSync(target, seconds, seconds);
  }
}

/** The size and the two ends of an index, which starts with a signature and ends in a checksum. */
export function fingerprintOf(index: string): string {
  const file = unless(['ENOENT'], () => openSync(index, 'r'));
  if (file === undefined) return 'none';
  const [{ size }, ends] = [fstatSync(file), Buffer.alloc(12)];
  readSync(file, ends, 0, 4, 0);
  readSync(file, ends, 4, 8, Math.max(0, size - 8));
  closeSync(file);
  return `${size}-${ends.toString('hex')}`;
}
