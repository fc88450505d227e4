import { chmodSync, copyFileSync, mkdirSync, readlinkSync, renameSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { onDisk } from '../../../core/git/raw-path.ts';
import { ABSENT, type TreeChange } from '../../../core/git/trees.ts';
import { unless } from '../../../core/system/errors.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { upwards } from '../../../core/system/paths.ts';
import { keepStripped } from './stripped.ts';
import { Worktree } from './worktree.ts';
import { writeAside } from './write-aside.ts';

/**
 * Applies the changes to the working tree, and to no other file. All are first written aside, so a full disk stops it
 * before it has changed any. Returns the copies that it kept of files of which git holds only a part.
 */
export async function writeFiles(worktree: Worktree, changes: TreeChange[]): Promise<string[]> {
  const { repo } = worktree;
  const written = changes.filter(({ after }) => after.mode !== ABSENT);
  const aside = await writeAside(
    worktree,
    written.map(({ after }) => after),
  );
  const copies = await keepStripped(worktree, changes, aside);

  // Removals first: a new name may differ from an old one only in case, or a file take the place of a folder.
  for (const { path } of changes.filter(({ after }) => after.mode === ABSENT)) {
    rmSync(onDisk(repo, path), { force: true });
    for (const folder of [...upwards(dirname(path), '.')].slice(0, -1))
      unless(['ENOTEMPTY', 'EEXIST', 'ENOENT', 'EBUSY'], () => rmdirSync(onDisk(repo, folder)));
  }
  for (const { path, before, after } of written) {
    const [source, target] = [onDisk(aside, path), onDisk(repo, path)];
    const stats = lstatOf(target);
    if (stats?.isDirectory()) rmSync(target, { recursive: true });
    else if (stats?.isFile() && before.mode === after.mode) chmodSync(source, stats.mode);
    mkdirSync(onDisk(repo, dirname(path)), { recursive: true });
    moveOver(source, target);
  }
  return copies;
}

/** A linked worktree may be on another disk than its git folder. */
function moveOver(source: Buffer, target: Buffer): void {
  if (unless(['EXDEV'], () => (renameSync(source, target), true))) return;
  const draft = Buffer.concat([target, Buffer.from(`.tmp.${process.pid}.belay`)]);
  if (lstatOf(source)?.isSymbolicLink()) symlinkSync(readlinkSync(source, 'buffer'), draft);
  else copyFileSync(source, draft);
  renameSync(draft, target);
}
