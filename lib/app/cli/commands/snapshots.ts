import { relative, resolve } from 'node:path';
import { joinLines, listSome, oneLine, shortCommit } from '../../../core/text/shape.ts';
import { count, dateOf, timeOf } from '../../../core/text/units.ts';
import { describeCopies } from '../../../features/save/messages.ts';
import { findSnapshot, listCheckpoints, restore as restoreSnapshot } from '../../../features/save/rewind/restore.ts';
import { listSnapshots } from '../../../features/save/worktree/snapshots.ts';
import { Worktree } from '../../../features/save/worktree/worktree.ts';
import { workspaceHere, type Command } from '../command.ts';

const MOST_LISTED = 20;

export const snapshots: Command<{ checkpoints?: boolean; all?: boolean }> = {
  usage: 'snapshots',
  summary: 'list the snapshots, newest first',
  example: 'belay snapshots --checkpoints',
  options: { '--checkpoints': 'list the checkpoints within turns instead', '--all': `list more than ${MOST_LISTED}` },
  async run(cli, _, { checkpoints, all }) {
    using worktree = new Worktree(workspaceHere(cli));
    const within = await listCheckpoints(worktree);
    const found = checkpoints ? within : await listSnapshots(worktree);
    const shown = all ? found : found.slice(0, MOST_LISTED);
    const lines = shown.map(({ commit, at, subject }) =>
      oneLine(`${shortCommit(commit)} ${dateOf(at)} ${timeOf(at)} ${subject}`, 80),
    );
    const hints = [
      found.length > shown.length &&
        `${count(found.length - shown.length, 'earlier one')} not shown. To list all, add: --all`,
      !checkpoints &&
        within.length > 0 &&
        `${count(within.length, 'checkpoint')} within turns: belay snapshots --checkpoints`,
      found.length > 0 && 'See one: git show ID    Bring it back: belay restore ID [PATH...]',
    ];
    const text = joinLines(
      [lines.join('\n') || `No ${checkpoints ? 'checkpoints' : 'snapshots'}.`, joinLines(hints)],
      '\n\n',
    );
    return { text, data: found.map((snapshot) => ({ id: shortCommit(snapshot.commit), ...snapshot })) };
  },
};

export const restore: Command = {
  usage: 'restore <snapshot> [paths...]',
  summary: 'bring back what a snapshot or checkpoint changed, or some paths from it',
  example: 'belay restore 3f9c2a71 src/cart.ts',
  async run(cli, [name = '', ...paths]) {
    using worktree = new Worktree(workspaceHere(cli));
    const snapshot = await findSnapshot(worktree, name);
    const inRepo = paths.map((path) => relative(worktree.repo.root, resolve(cli.cwd, path)) || '.');
    const done = await restoreSnapshot(worktree, snapshot, inRepo);
    const text = done
      ? joinLines([
          `Restored ${listSome(done.files, 5)}. Nothing was committed.`,
          ...describeCopies(done.copies, cli.places),
          `To go back: belay restore ${shortCommit(done.snapshot)}`,
        ])
      : 'The files already are as that snapshot has them.';
    return { text, data: { restored: snapshot.commit, files: done?.files ?? [], before: done?.snapshot ?? null } };
  },
};
