// New files that stay out of git until someone adds them, though no name marks them as unwanted.
import { basename, dirname, join } from 'node:path';
import { onDisk, readable, splitRecords, type RawPath } from '../../../core/git/raw-path.ts';
import type { PathStatus } from '../../../core/git/status.ts';
import { FILE_TIME_LAG } from '../../../core/ownership/claims.ts';
import { recordOfIgnored } from '../../../core/ownership/ignored.ts';
import { matchesWildcard } from '../../../core/shell/paths.ts';
import { isFile, lstatOf, statOf } from '../../../core/system/files.ts';
import { globMatcher } from '../../../core/system/globs.ts';
import { upwards } from '../../../core/system/paths.ts';
import type { Capture } from '../worktree/capture.ts';
import type { Held, HeldPaths } from '../worktree/hold-back.ts';
import { Worktree } from '../worktree/worktree.ts';

const ADD = 'git add it, or ignore it';

/** Untracked files that git ignored until a checkout or an edit changed its rules, and build output that it never did. */
export async function holdNewFiles(
  worktree: Worktree,
  base: string,
  statuses: PathStatus[],
  isAuthored: (path: RawPath) => boolean,
): Promise<HeldPaths> {
  const held: HeldPaths = new Map();
  const { config } = worktree.workspace;
  const isAllowed = globMatcher(config.commit.allow);
  const paths = statuses
    .filter(({ committed, path }) => !committed && !isAllowed(readable(path)))
    .map(({ path }) => path);
  if (paths.length === 0) return held;

  const ignored = new Set(recordOfIgnored(worktree.workspace).read()?.paths);
  const outputs = new Map<RawPath, RawPath>();
  for (const path of paths) {
    const folders = [...upwards(dirname(path), '.')].slice(0, -1).reverse();
    const entry = [...folders.map((folder) => `${folder}/`), path].find((each) => ignored.has(each));
    const output = folders.find((folder) =>
      config.guard.disposable.some((name) => matchesWildcard(basename(folder), name)),
    );
    if (entry) held.set(path, { name: readable(entry), reason: 'ignored until now', remedy: ADD, wasIgnored: entry });
    else if (output && !isAuthored(path)) outputs.set(path, output);
  }
  // A folder that is in git holds source, or output that the project commits.
  const folders = [...new Set(outputs.values())];
  const listing =
    folders.length > 0
      ? await worktree.bytes([
          '--literal-pathspecs',
          'ls-tree',
          '-z',
          '--name-only',
          base,
          '--',
          ...folders.map(readable),
        ])
      : undefined;
  const tracked = new Set(listing && splitRecords(listing));
  for (const [path, folder] of outputs) {
    if (!tracked.has(folder)) held.set(path, { name: `${readable(folder)}/`, reason: 'build output', remedy: ADD });
  }
  return held;
}

/** Lists what git ignores, once in a turn. What is held for having been ignored stays on the list. */
export async function noteIgnored(worktree: Worktree, { index, held }: Capture, turnStart: number): Promise<void> {
  const record = recordOfIgnored(worktree.workspace);
  if ((statOf(record.path)?.mtimeMs ?? -Infinity) + FILE_TIME_LAG >= turnStart) return;
  const args = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '-unormal',
    '--ignored=matching',
    '--ignore-submodules=all',
  ];
  const ignored = splitRecords((await worktree.attempt(args, { index })).stdout).flatMap((line) =>
    line.startsWith('!! ') ? line.slice(3) : [],
  );
  const stillHeld = [...held.values()].flatMap(({ wasIgnored }) => wasIgnored ?? []);
  record.write({ paths: [...new Set([...ignored, ...stillHeld])], hidden: await listHidden(worktree, index) });
}

/** No capture shows these, so all that belay can do is say so. */
export function hiddenEdits(worktree: Worktree, since: number): Held[] {
  const isChanged = (path: RawPath) => (lstatOf(onDisk(worktree.repo, path))?.ctimeMs ?? 0) >= since;
  return (recordOfIgnored(worktree.workspace).read()?.hidden ?? []).filter(isChanged).map((path) => ({
    name: readable(path),
    reason: 'marked skip-worktree or assume-unchanged, so its changes are not saved',
    remedy: 'run git update-index --no-skip-worktree on it, or --no-assume-unchanged',
  }));
}

async function listHidden(worktree: Worktree, index: string): Promise<RawPath[]> {
  // A sparse checkout marks all that it leaves out, and git unmarks any of those that is on disk.
  const marks = isFile(join(worktree.repo.gitDir, 'info', 'sparse-checkout'))
    ? /\0[a-z] ([^\0]+)/g
    : /\0[a-zS] ([^\0]+)/g;
  const listing = await worktree.bytes(['ls-files', '-z', '-v', '--sparse'], { index });
  return [...`\0${listing.toString('latin1')}`.matchAll(marks)].map(([, path = '']) => path);
}
