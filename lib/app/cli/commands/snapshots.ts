import { relative, resolve } from 'node:path';
import { listSome, oneLine } from '../../../core/text/shape.ts';
import { dateOf, timeOf } from '../../../core/text/units.ts';
import { findSnapshot, restore as restoreSnapshot } from '../../../features/save/rewind/restore.ts';
import { listSnapshots, shortCommit } from '../../../features/save/worktree/snapshots.ts';
import { Worktree } from '../../../features/save/worktree/worktree.ts';
import { workspaceHere, type Command } from '../command.ts';

export const snapshots: Command = {
  usage: 'snapshots',
  summary: 'list the snapshots, newest first',
  example: 'belay snapshots',
  async run(cli) {
    using worktree = new Worktree(workspaceHere(cli));
    const all = await listSnapshots(worktree);
    const lines = all.map(({ commit, at, subject }) =>
      oneLine(`${shortCommit(commit)} ${dateOf(at)} ${timeOf(at)} ${subject}`, 80),
    );
    const text =
      all.length > 0
        ? [...lines, '', 'See one: git show ID    Bring it back: belay restore ID [PATH...]'].join('\n')
        : 'No snapshots.';
    return { text, data: all.map((snapshot) => ({ id: shortCommit(snapshot.commit), ...snapshot })) };
  },
};

export const restore: Command = {
  usage: 'restore <snapshot> [paths...]',
  summary: 'bring back a snapshot, or some paths from it',
  example: 'belay restore 3f9c2a71 src/cart.ts',
  async run(cli, [name = '', ...paths]) {
    using worktree = new Worktree(workspaceHere(cli));
    const snapshot = await findSnapshot(worktree, name);
    const inRepo = paths.map((path) => relative(worktree.repo.root, resolve(cli.cwd, path)) || '.');
    const done = await restoreSnapshot(worktree, snapshot, inRepo);
    const text = done
      ? `Restored ${listSome(done.files, 5)}. Nothing was committed.\nTo go back: belay restore ${shortCommit(done.snapshot)}`
      : 'The files already are as that snapshot has them.';
    return { text, data: { restored: snapshot.commit, files: done?.files ?? [], before: done?.snapshot ?? null } };
  },
};
