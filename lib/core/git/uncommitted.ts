import type { Git } from './git.ts';
import { readable } from './raw-path.ts';
import { readStatus } from './status.ts';

/** The files that are not as HEAD holds them, less those that git ignores. */
export async function uncommittedFiles(git: Git): Promise<Set<string>> {
  const { paths } = await readStatus(git, [], false, {});
  return new Set(paths.map(({ path }) => readable(path)));
}
