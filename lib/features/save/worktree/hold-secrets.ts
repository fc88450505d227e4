import { onDisk, readable } from '../../../core/git/raw-path.ts';
import { isRegularFile, readBlobs, type TreeChange, type Entry } from '../../../core/git/trees.ts';
import { envSecrets } from '../../../core/secrets/dotenv.ts';
import { findSecrets, type Secret } from '../../../core/secrets/scan.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { globMatcher } from '../../../core/system/globs.ts';
import { MEGABYTE } from '../../../core/text/units.ts';
import { ALLOW, type HeldPaths } from './hold-back.ts';
import type { Worktree } from './worktree.ts';

const BATCH_BYTES = 16 * MEGABYTE;

/**
 * The changes that add a secret. It reads the blobs that would be committed and not the files, so nothing can change
 * between the scan and the commit. A secret that only moves, within a file or between files, is not new.
 */
export async function holdByContent(worktree: Worktree, changes: TreeChange[]): Promise<HeldPaths> {
  const isAllowed = globMatcher(worktree.workspace.config.commit.allow);
  const scanned = changes.filter(({ path }) => !isAllowed(readable(path))).map(({ after }) => after);
  const found = await secretsIn(worktree, scanned);
  const earlier =
    found.length > 0
      ? await secretsIn(
          worktree,
          changes.map(({ before }) => before),
        )
      : [];
  const known = new Set(earlier.map(({ secret }) => secret.value));

  const held: HeldPaths = new Map();
  for (const { entry, secret } of found.toReversed()) {
    if (known.has(secret.value)) continue;
    const reason = `a secret at line ${secret.line} (${secret.kind})`;
    held.set(entry.path, { name: readable(entry.path), reason, remedy: `take it out, or ${ALLOW}`, hasSecret: true });
  }
  return held;
}

async function secretsIn(worktree: Worktree, entries: Entry[]): Promise<{ entry: Entry; secret: Secret }[]> {
  const found = [];
  const known = envSecrets(worktree.workspace.project.root);
  for (const batch of inBatches(worktree, entries.filter(isRegularFile))) {
    const blobs = await readBlobs(
      worktree,
      batch.map(({ id }) => id),
    );
    for (const [index, entry] of batch.entries()) {
      for (const secret of findSecrets(String(blobs[index]), readable(entry.path), known))
        found.push({ entry, secret });
    }
  }
  return found;
}

function inBatches({ repo }: Worktree, entries: Entry[]): Entry[][] {
  const batches: Entry[][] = [];
  let bytes = Infinity;
  for (const entry of entries) {
    if (bytes > BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(entry);
    bytes += lstatOf(onDisk(repo, entry.path))?.size ?? 0;
  }
  return batches;
}
