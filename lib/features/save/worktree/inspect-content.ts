import { join } from 'node:path';
import { onDisk, readable, type RawPath } from '../../../core/git/raw-path.ts';
import { isRegularFile, missingObjects, readBlobs, type Entry, type TreeChange } from '../../../core/git/trees.ts';
import { isHeld, versionIn } from '../../../core/ownership/ledger.ts';
import { envSecrets } from '../../../core/secrets/dotenv.ts';
import { findSecrets, type Secret } from '../../../core/secrets/scan.ts';
import { lstatOf } from '../../../core/system/files.ts';
import { globMatcher } from '../../../core/system/globs.ts';
import { MEGABYTE } from '../../../core/text/units.ts';
import { ALLOW, type HeldPaths } from './hold-back.ts';
import type { Worktree } from './worktree.ts';

const BATCH_BYTES = 16 * MEGABYTE;

const MOST_REMEMBERED = 20_000;

/** The files in which this process has found nothing, while the project's `.env` files held these values. */
let clean = { values: '', files: new Set<string>() };

interface Found {
  secrets: { entry: Entry; secret: Secret }[];
  conflicted: Set<RawPath>;
}

/**
 * The changes that add a secret, and those that add conflict markers. It reads the blobs that would be committed and not
 * the files, so nothing can change between the scan and the commit. A secret that only moves is not new.
 */
export async function inspectContent(worktree: Worktree, changes: TreeChange[]) {
  const isAllowed = globMatcher(worktree.workspace.config.commit.allow);
  const found = await readThrough(
    worktree,
    changes.filter(({ path }) => !isAllowed(readable(path))).map(({ after }) => after),
  );
  const suspects = changes.filter(({ path }) => found.secrets.length > 0 || found.conflicted.has(path));
  const earlier = await readThrough(
    worktree,
    suspects.map(({ before }) => before),
  );
  const known = new Set(earlier.secrets.map(({ secret }) => secret.value));
  const secrets: HeldPaths = new Map();
  for (const { entry, secret } of found.secrets.toReversed()) {
    if (known.has(secret.value)) continue;
    const reason = `a secret at line ${secret.line} (${secret.kind})`;
    secrets.set(entry.path, {
      name: readable(entry.path),
      reason,
      remedy: `take it out, or ${ALLOW}`,
      hasSecret: true,
    });
  }
  return { secrets, conflicted: new Set([...found.conflicted].filter((path) => !earlier.conflicted.has(path))) };
}

/** The paths whose earlier version, given as `after`, may no longer enter git, or is gone from it. */
export async function unfitToKeep(worktree: Worktree, changes: TreeChange[]): Promise<Set<RawPath>> {
  const ids = changes.flatMap(({ after }) => (isRegularFile(after) ? after.id : []));
  const gone = new Set(await missingObjects(worktree, ids));
  const isLost = ({ after }: TreeChange) => gone.has(after.id) || isHeld(versionIn(after));
  const { secrets, conflicted } = await inspectContent(
    worktree,
    changes.filter((change) => !isLost(change)),
  );
  return new Set([...changes.filter(isLost).map(({ path }) => path), ...secrets.keys(), ...conflicted]);
}

async function readThrough(worktree: Worktree, entries: Entry[]): Promise<Found> {
  const found: Found = { secrets: [], conflicted: new Set() };
  const files = entries.filter(isRegularFile);
  if (files.length === 0) return found;
  const near = files.map(({ path }) => join(worktree.repo.root, readable(path)));
  const known = envSecrets(worktree.workspace.project, { near, reach: 'thorough' });
  const values = known.map(({ value }) => value).join('\0');
  if (clean.values !== values || clean.files.size > MOST_REMEMBERED) clean = { values, files: new Set() };
  const { files: seen } = clean;
  const keyOf = ({ id, path }: Entry) => `${id} ${path}`;
  const unseen = files.filter((entry) => !seen.has(keyOf(entry)));
  for (const batch of inBatches(worktree, unseen)) {
    const blobs = await readBlobs(
      worktree,
      batch.map(({ id }) => id),
    );
    for (const [index, entry] of batch.entries()) {
      const text = String(blobs[index]);
      const secrets = findSecrets(text, readable(entry.path), known);
      for (const secret of secrets) found.secrets.push({ entry, secret });
      if (hasConflictMarkers(text)) found.conflicted.add(entry.path);
      else if (secrets.length === 0) seen.add(keyOf(entry));
    }
  }
  return found;
}

function hasConflictMarkers(text: string): boolean {
  const start = text.search(/^<{7} /m);
  return start >= 0 && /^>{7} /m.test(text.slice(start));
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
