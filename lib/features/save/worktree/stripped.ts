// A clean filter may keep part of a file out of git, such as a notebook's outputs. No snapshot then has that part.
import { readFileSync, writeFileSync } from 'node:fs';
import { diffArrays } from 'diff';
import { onDisk, readable } from '../../../core/git/raw-path.ts';
import { filtersOf, isRegularFile, type TreeChange } from '../../../core/git/trees.ts';
import { placeForCopy } from '../../../core/loss/kept-files.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { replaceFile } from '../../../core/system/private-files.ts';
import { SECOND } from '../../../core/text/units.ts';
import { Worktree } from './worktree.ts';
import { writeAside } from './write-aside.ts';

/** Lines from `start` up to `end` give way to these. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Keeps a copy of each such file, and carries what was stripped over to its new version in `aside`. Returns the copies. */
export async function keepStripped(
  worktree: Worktree,
  changes: TreeChange[],
  aside: { root: string },
): Promise<string[]> {
  const { repo, workspace } = worktree;
  const present = changes.filter(({ path, before }) => isRegularFile(before) && lstatOf(onDisk(repo, path))?.isFile());
  const filters = await filtersOf(
    worktree,
    present.map(({ path }) => path),
  );
  const filtered = present.filter(({ path }) => filters.has(path));
  const asInGit = await writeAside(
    worktree,
    filtered.map(({ before }) => before),
  );
  const copies: string[] = [];
  for (const { path, after } of filtered) {
    const [whole, stripped] = [readFileSync(onDisk(repo, path)), readFileSync(onDisk(asInGit, path))];
    if (whole.equals(stripped)) continue;
    const copy = placeForCopy(workspace, readable(path));
    replaceFile(copy, whole, { flush: true });
    copies.push(copy);
    if (!isRegularFile(after)) continue;
    const merged = withBoth(stripped, readFileSync(onDisk(aside, path)), whole);
    const id =
      merged && (await worktree.maybe(['hash-object', '--stdin', `--path=${readable(path)}`], { input: merged }));
    if (merged && id === after.id) writeFileSync(onDisk(aside, path), merged);
  }
  return copies;
}

/** `base` with the changes that lead to `target`, and those that lead to `whole` where they touch other lines. */
function withBoth(base: Buffer, target: Buffer, whole: Buffer): Buffer | undefined {
  const lines = linesOf(base);
  const [wanted, stripped] = [hunksBetween(lines, linesOf(target)), hunksBetween(lines, linesOf(whole))];
  if (!wanted || !stripped) return undefined;
  const fitting = stripped.filter((hunk) => !wanted.some(({ start, end }) => hunk.start < end && start < hunk.end));
  let result = lines;
  for (const hunk of [...wanted, ...fitting].sort((a, b) => b.start - a.start || b.end - a.end))
    result = result.slice(0, hunk.start).concat(hunk.lines, result.slice(hunk.end));
  return Buffer.from(result.join(''), 'latin1');
}

function hunksBetween(from: string[], to: string[]): Hunk[] | undefined {
  const parts = diffArrays(from, to, { timeout: 2 * SECOND });
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts ?? []) {
    if ((added || removed) && hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, lines: [] });
    const hunk = hunks.at(-1);
    if (!added) at += value.length;
    if (hunk && added) hunk.lines = value;
    if (hunk && removed) hunk.end = at;
  }
  return parts && hunks;
}

function linesOf(bytes: Buffer): string[] {
  return bytes.toString('latin1').split(/(?<=\n)/);
}
