import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { mainFolderOf, type Repo } from '../../core/git/locate.ts';
import { recordOf } from '../../core/state/store.ts';
import { CANNOT_WRITE, unless } from '../../core/system/errors.ts';
import { versionOf } from '../../core/system/files.ts';
import type { System } from '../../core/system/system.ts';
import { shortHash } from '../../core/text/hash.ts';

/** Keeps an answer about a repository on disk until `inputs` change, since a run of git costs as much as a hook. */
export async function cached<T>(
  { places }: System,
  repo: Repo,
  question: string,
  inputs: unknown[],
  find: () => Promise<T>,
) {
  const record = recordOf<Record<string, { key: string; answer: T }>>({ places }, 'history', {
    root: mainFolderOf(repo),
  });
  const key = shortHash(JSON.stringify(inputs));
  const kept = record.read()?.[question];
  if (kept?.key === key) return kept.answer;
  const answer = await find();
  unless(CANNOT_WRITE, () => record.write({ ...record.read(), [question]: { key, answer } }));
  return answer;
}

/** Changes whenever a local branch is made, moved or deleted. */
export function versionOfBranches({ commonDir }: Repo): string[] {
  const heads = join(commonDir, 'refs', 'heads');
  const loose = unless(['ENOENT', 'ENOTDIR'], () => readdirSync(heads, { recursive: true, encoding: 'utf8' })) ?? [];
  const stores = ['packed-refs', 'reftable/tables.list', ...loose.map((name) => `refs/heads/${name}`)];
  return stores.map((name) => `${name} ${versionOf(join(commonDir, name))}`);
}
