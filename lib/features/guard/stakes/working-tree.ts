// What a working tree holds that is neither in git nor the session's own.
import { join, relative, resolve } from 'node:path';
import { isRegenerable } from '../../../core/loss/regenerable.ts';
import { entriesBelow, MOST_ENTRIES } from '../../../core/system/entries.ts';
import { lstatOf } from '../../../core/system/files.ts';
import type { Inquiry } from './at-stake.ts';

export interface Overwrite {
  pathspecs: string[];
  /** The commit that the files come from. Without one they come from the index, which keeps what is staged. */
  source?: string;
  /** Untracked files go too, and not only those that the source has. */
  untracked?: boolean;
  /** The changes to tracked files will have been stashed by then. */
  stashed?: boolean;
}

export const WHOLE_TREE = [':/'];

export function othersEdits(inquiry: Inquiry, { pathspecs, source, untracked, stashed }: Overwrite): string[] {
  const { git, repo, own } = inquiry;
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all', source ? '-uall' : '-uno'];
  const entries = git(...status, '--', ...pathspecs).map(([staged, unstaged, , ...name]) => ({
    staged,
    unstaged,
    name: name.join(''),
  }));
  const replaced =
    source && !untracked && entries.some(({ staged }) => staged === '?') ? filesIn(inquiry, source) : undefined;
  // git writes these last when it stops at a conflict, so what is no newer is git's own doing. A stash leaves only the second.
  const [merged = 0, applied = 0] = ['MERGE_MSG', 'AUTO_MERGE'].map(
    (name) => lstatOf(join(repo.gitDir, name))?.mtimeMs,
  );
  const isLost = ({ staged, unstaged, name }: (typeof entries)[number]) => {
    const path = join(repo.root, name);
    const stats = lstatOf(path);
    if (staged === '?') return (untracked || replaced?.has(name)) && !own.ownsChanges(repo.root, path);
    if (stashed) return false;
    const differs = stats && (source || unstaged !== ' ');
    if (!differs) return Boolean(source) && (staged === 'A' || staged === 'M');
    const isConflict = staged === 'U' || unstaged === 'U' || unstaged === 'A';
    const conflicted = isConflict ? Math.max(merged, applied) : merged;
    if (staged !== ' ' && stats.mtimeMs <= conflicted) return false;
    return !(isConflict && conflicted > 0 ? own.changedLast(path) : own.ownsChanges(repo.root, path));
  };
  return entries.filter(isLost).map(({ name }) => name);
}

/** `flags` are those of `git clean`, which is asked what it would remove. */
export function othersUntracked(inquiry: Inquiry, flags: string[], pathspecs: string[]): string[] {
  const { git, repo, cwd, own, scene } = inquiry;
  const listed = git('-c', 'core.quotePath=false', 'clean', '--dry-run', ...flags, '--', ...pathspecs);
  const paths = listed
    .flatMap((line) => /^Would remove (.+)/.exec(line)?.[1] ?? [])
    .map((name) => resolve(cwd, unquoted(name)));
  if (paths.length === 0) return [];
  const unignored = new Set(
    git('ls-files', '-z', '--others', '--exclude-standard', '--full-name', '--', ...WHOLE_TREE),
  );
  const isLost = (path: string): boolean => {
    const [name, stats] = [relative(repo.root, path), lstatOf(path)];
    if (unignored.has(name)) return !own.ownsChanges(repo.root, path);
    if (!stats?.isDirectory()) return !isRegenerable(name, scene.config.guard.disposable) && !own.made(path);
    if (path.endsWith('/.git')) return !own.made(path);
    const holdsSource = [...unignored].some((file) => file.startsWith(`${name}/`));
    if (!holdsSource && isRegenerable(`${name}/`, scene.config.guard.disposable)) return false;
    const below = [...entriesBelow(path, 1)];
    return below.length > MOST_ENTRIES || below.some(([entry]) => isLost(entry));
  };
  return paths.filter(isLost).map((path) => relative(repo.root, path));
}

export function isCommit({ git }: Inquiry, name: string): boolean {
  return git('rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`).length > 0;
}

function filesIn(inquiry: Inquiry, commit: string): Set<string> {
  const listing = ['ls-tree', '-z', '-r', '--name-only', '--full-tree', commit];
  return new Set(isCommit(inquiry, commit) ? inquiry.git(...listing) : []);
}

function unquoted(name: string): string {
  const escaped = (_: string, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : ({ n: '\n', t: '\t', r: '\r' }[code] ?? code);
  return name.startsWith('"') ? name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, escaped) : name;
}
