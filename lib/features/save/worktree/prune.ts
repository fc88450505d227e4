import { Git } from '../../../core/git/git.ts';
import { repoAt } from '../../../core/git/locate.ts';
import type { Workspace } from '../../../core/project/workspace.ts';
import { DAY } from '../../../core/text/units.ts';
import { listSnapshots, TURNS } from './snapshots.ts';

const KEEP_DAYS = 30;
const ALWAYS_KEPT = 10;

/**
 * Drops a snapshot once it is 30 days old, or a day old with the same content committed on a branch. The newest ten
 * stay whatever their age. Then lets git pack, which its plumbing never does by itself.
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
  const input = dropped.map(({ ref, commit }) => `delete ${ref} ${commit}\n`).join('');
  if (input) await git.bytes(['update-ref', '--stdin'], { input });
  if ((await git.maybe(['config', '--bool', 'maintenance.auto'])) !== 'false')
    await git.attempt(['gc', '--auto', '--quiet']);
}
