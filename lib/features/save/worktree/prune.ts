import { Git } from '../../../core/git/git.ts';
import { repoAt } from '../../../core/git/locate.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { DAY, MEGABYTE } from '../../../core/text/units.ts';
import { bytesKept, CHECKPOINTS, listSnapshots, TURNS, type Snapshot } from './snapshots.ts';

const KEEP_DAYS = 30;
const CHECKPOINT_DAYS = 7;
const ALWAYS_KEPT = 10;

/**
 * Drops a snapshot once it is 30 days old, or a day old with the same content committed on a branch. The newest ten
 * stay whatever their age. Checkpoints go after a week, or oldest first while snapshots are over their limit. Then lets git pack, which its plumbing never does by itself.
 */
export async function prune(workspace: Workspace): Promise<void> {
  const repo = repoAt(workspace.project.dir);
  if (!repo) return;
  const git = new Git(workspace, repo);
  const olderThan = (days: number) => (shot: { at: number }) => workspace.now() - shot.at > days * DAY;
  const candidates = (await listSnapshots(git)).slice(ALWAYS_KEPT).filter(olderThan(1));
  const committed =
    candidates.length > 0
      ? await git.text(['log', '--branches', '--format=%T', `--since=${KEEP_DAYS}.days`, '--no-show-signature'])
      : '';
  const dropped = [
    ...candidates.filter((shot) => olderThan(KEEP_DAYS)(shot) || committed.includes(shot.tree)),
    ...(await listSnapshots(git, TURNS)).filter(olderThan(KEEP_DAYS)),
  ];
  const series = await listSnapshots(git, CHECKPOINTS);
  await drop(git, [...dropped, ...series.filter(olderThan(CHECKPOINT_DAYS))]);
  const limit = workspace.config.commit.max_snapshots_mb * MEGABYTE;
  for (const oldest of series
    .slice(1)
    .filter((each) => !olderThan(CHECKPOINT_DAYS)(each))
    .reverse()) {
    if ((await bytesKept(git)) <= limit) break;
    await drop(git, [oldest]);
  }
  if ((await git.maybe(['config', '--bool', 'maintenance.auto'])) !== 'false')
    await git.attempt(['gc', '--auto', '--quiet']);
}

async function drop(git: Git, snapshots: Snapshot[]): Promise<void> {
  const input = snapshots.map(({ ref, commit }) => `delete ${ref} ${commit}\n`).join('');
  if (input) await git.bytes(['update-ref', '--stdin'], { input });
}
