import type { Git } from './git.ts';

/** The tracked files whose content is not the one in HEAD. */
export async function uncommittedFiles(git: Git): Promise<Set<string>> {
  const status = await git.bytes(['status', '--porcelain', '-z', '--untracked-files=no', '--no-renames']);
  const entries = status.toString().split('\0');
  return new Set(entries.map((entry) => entry.slice('XY '.length)));
}
